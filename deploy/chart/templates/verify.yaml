{{- with .Values.verify.signedBy }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $.Release.Name }}-verify-{{ $.Release.Revision }}
  labels: {{- include "tercio.labels" $ | nindent 4 }}
spec:
  completionMode: Indexed
  completions: {{ int $.Values.verify.shards }}
  parallelism: {{ int $.Values.verify.parallelism }}
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      # Status 1 is a replay that fails its check, and would fail again.
      - {action: FailIndex, onExitCodes: {operator: In, values: [1]}}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: verify
          {{- include "tercio.container" $ | nindent 10 }}
          env:
            - name: SHARD
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}
          args:
            - verify
            - {{ $.Values.bucket | quote }}
            - --shard=$(SHARD)/{{ int $.Values.verify.shards }}
            - --signed-by={{ . }}
            - --strict
            - --json
{{- end }}
