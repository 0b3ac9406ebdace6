{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "postern.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "postern.labels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with no peers would admit everyone. */}}
  {{- with .Values.networkPolicy.from }}
  ingress:
    - from: {{ toJson . }}
      ports:
        - { port: http }
  {{- end }}
  egress:
    # To anywhere, since clusters differ in where their resolver is.
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
    # Public addresses: not the cluster, the network around it, or a cloud's metadata service.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 168.63.129.16/32
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.168.0.0/16
        - ipBlock: { cidr: '2000::/3' }
    {{- range .Values.networkPolicy.egress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
