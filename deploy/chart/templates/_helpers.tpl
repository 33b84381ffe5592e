{{- define "tercio.labels" -}}
app.kubernetes.io/name: tercio
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{/* Helm reads every number as a float, and TOML would keep it one. */}}
{{- define "tercio.config" -}}
{{- $limits := dict "matches" (mul 2 .Values.rooms) "lobbies" (mul 2 .Values.rooms) }}
{{- $config := dict "listen" "[::]:7450" "http" "[::]:7451" "data" "/data" "keys" "/keys" "limits" $limits }}
{{- $config = merge $config (dict "http_token_file" "/keys/http.token" "webhook_secret_file" "/keys/webhook.secret") }}
{{- $_ := set $config "bucket" (required "set bucket, or replays would be lost with their pods" .Values.bucket) }}
{{- $_ := set $config "prune_replays" true }}
{{- $_ := set $config "players_create_matches" false }}
{{- $_ := set $config "drain_seconds" .Values.drainSeconds }}
{{- with .Values.webhook }}{{ $_ := set $config "webhook" . }}{{ end }}
{{- range $key, $value := mergeOverwrite $config .Values.settings }}
{{- if kindIs "map" $value }}
{{- range $inner, $number := $value }}
{{ $key }}.{{ $inner }} = {{ int64 $number }}
{{- end }}
{{- else }}
{{ $key }} = {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "tercio.container" -}}
image: {{ required "set image to the one that you built from deploy/Containerfile" .Values.image | quote }}
envFrom:
  - secretRef: {name: {{ .Values.bucketSecret }}}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
  readOnlyRootFilesystem: true
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- end }}
