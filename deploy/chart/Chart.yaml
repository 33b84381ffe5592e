apiVersion: v2
name: tercio
description: A fleet of Tercio relays on Agones
type: application
version: 0.1.0
appVersion: 0.1.0
