{{- with .Values.ingress }}
{{- if .host }}
{{- if and $.Values.networkPolicy.enabled (not $.Values.networkPolicy.from) }}
{{- fail "The network policy would turn your ingress controller away. Name it in networkPolicy.from." }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "postern.metadata" $ | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ $.Release.Name | quote }}, port: { name: http } }
{{- end }}
{{- end }}
