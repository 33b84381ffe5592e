apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "tercio.labels" . | nindent 4 }}
spec:
  # The autoscaler must consider the emptiest relays first. Under Packed it would go by their nodes.
  scheduling: Distributed
  priorities:
    - {type: Counter, key: rooms, order: Descending}
  allocationOverflow:
    labels: {tercio/retiring: "true"}
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, protocol: UDP, containerPort: 7450}
      counters:
        rooms: {count: 0, capacity: {{ int .Values.rooms }}}
      health: {initialDelaySeconds: 15, periodSeconds: 5, failureThreshold: 6}
      template:
        metadata:
          labels: {{- include "tercio.labels" . | nindent 12 }}
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7451"
            # Each pod carries its settings, so a change rolls the fleet and disturbs no running relay.
            tercio/settings: | {{- include "tercio.config" . | trim | nindent 14 }}
        spec:
          terminationGracePeriodSeconds: {{ add .Values.drainSeconds 30 }}
          securityContext: {fsGroup: 10001}
          nodeSelector: {{ toJson .Values.nodeSelector }}
          tolerations: {{ toJson .Values.tolerations }}
          containers:
            - name: relay
              {{- include "tercio.container" . | nindent 14 }}
              args: {{ concat (list "relay" "--config" "/config/relay.toml" "--json") .Values.flags | toJson }}
              ports:
                - {name: http, containerPort: 7451}
              # Agones adds the liveness probe, which follows the relay's reports of its health.
              startupProbe:
                httpGet: {path: /healthz, port: http}
                periodSeconds: 2
                failureThreshold: 30
              readinessProbe:
                httpGet: {path: /healthz, port: http}
              resources: {{ toJson .Values.resources }}
              volumeMounts:
                - {name: config, mountPath: /config, readOnly: true}
                - {name: keys, mountPath: /keys, readOnly: true}
                - {name: data, mountPath: /data}
          volumes:
            - name: config
              downwardAPI:
                items:
                  - {path: relay.toml, fieldRef: {fieldPath: "metadata.annotations['tercio/settings']"}}
            - name: keys
              secret: {secretName: {{ .Values.keysSecret }}, defaultMode: 0440}
            - name: data
              emptyDir: {}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "tercio.labels" . | nindent 4 }}
spec:
  fleetName: {{ .Release.Name }}
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: {{ int .Values.autoscaler.freeRooms }}
      minCapacity: {{ int .Values.autoscaler.minRooms }}
      maxCapacity: {{ int .Values.autoscaler.maxRooms }}
