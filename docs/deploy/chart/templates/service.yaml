apiVersion: v1
kind: Service
metadata: {{- include "postern.metadata" . | nindent 2 }}
spec:
  selector: {{- include "postern.labels" . | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
