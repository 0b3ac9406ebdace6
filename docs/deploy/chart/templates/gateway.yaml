# A StatefulSet starts no pod until the last has gone, and two must never share the volume.
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "postern.metadata" . | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ .Release.Name | quote }}
  # Otherwise a pod that a wrong setting keeps from starting would block the upgrade that mends it.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "postern.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "postern.labels" . | nindent 8 }}
    spec:
      # An approved command could read the token.
      automountServiceAccountToken: false
      # A service called postern would set POSTERN_PORT to an address.
      enableServiceLinks: false
      # Postern parks its turns, and ends itself after 25 s at most.
      terminationGracePeriodSeconds: 30
      # No fsGroup: it would give every workspace one group, and their groups keep them apart.
      securityContext:
        runAsUser: 0
        runAsGroup: 0
        seccompProfile: { type: RuntimeDefault }
      {{- range $key := list "imagePullSecrets" "runtimeClassName" "nodeSelector" "tolerations" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers:
        - name: gateway
          image: {{ required "Set image to your build of the Dockerfile." .Values.image | quote }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
              add: [CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETPCAP, SETUID]
          env: {{- include "postern.env" . | trim | nindent 12 }}
          {{- with .Values.secretName }}
          # Not as files, which a workspace could read.
          envFrom:
            - secretRef: { name: {{ quote . }} }
          {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
          # Not /readyz, which fails until the agent is signed in, on a page that this pod serves.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          # Patient, since a workspace's build can take all of the processor.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          volumeMounts:
            - { name: state, mountPath: /var/lib/postern }
      volumes:
        - name: state
          persistentVolumeClaim: { claimName: {{ .Release.Name | quote }} }
