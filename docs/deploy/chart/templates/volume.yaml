# Not the StatefulSet's own template, whose size could never be changed.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "postern.metadata" . | nindent 2 }}
  annotations:
    # It holds work that exists nowhere else, so it outlasts `helm uninstall`.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ quote .Values.storage.size }} }
