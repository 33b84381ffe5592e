apiVersion: v2
name: tercio
description: A fleet of Tercio relays on Agones
type: application
version: 0.2.0
appVersion: 0.2.0
