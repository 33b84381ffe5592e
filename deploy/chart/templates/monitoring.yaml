{{- if .Capabilities.APIVersions.Has "monitoring.coreos.com/v1" }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "tercio.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "tercio.labels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "tercio.labels" . | nindent 4 }}
spec: {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- else }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-alerts
  labels: {{- include "tercio.labels" . | nindent 4 }}
data:
  alerts.yaml: | {{- .Files.Get "alerts.yaml" | nindent 4 }}
{{- end }}
