{{- define "postern.labels" -}}
app.kubernetes.io/name: postern
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "postern.metadata" -}}
name: {{ .Release.Name | quote }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "postern.labels" . | nindent 2 }}
{{- end }}

{{/* A setting as the gateway reads it from a variable. */}}
{{- define "postern.text" -}}
{{- if kindIs "string" . }}{{ . }}
{{- else if and (kindIs "slice" .) (not (contains "{" (toJson .))) }}{{ join "," . }}
{{- else }}{{ toJson . }}
{{- end }}
{{- end }}

{{- define "postern.env" -}}
{{- $env := deepCopy (.Values.settings | default dict) }}
{{- range $name, $_ := $env }}
  {{- if regexMatch "(TOKEN|API_KEY)$" $name }}
    {{- fail (printf "%s is a secret. Put it in the Secret that secretName names." $name) }}
  {{- else if has $name (list "POSTERN_HOME" "POSTERN_HOST" "POSTERN_PORT") }}
    {{- fail (printf "%s cannot be changed: the volume and the probes depend on it." $name) }}
  {{- end }}
{{- end }}
{{- /* The gateway answers only to host names that it knows. */}}
{{- $inNamespace := printf "%s.%s" .Release.Name .Release.Namespace }}
{{- $hosts := list .Release.Name $inNamespace (print $inNamespace ".svc") (print $inNamespace ".svc.cluster.local") }}
{{- $more := include "postern.text" (get $env "POSTERN_ALLOWED_HOSTS") }}
{{- $_ := set $env "POSTERN_ALLOWED_HOSTS" (concat $hosts (list .Values.ingress.host $more) | compact) }}
{{- if and .Values.ingress.host (not $env.POSTERN_PUBLIC_URL) }}
  {{- $_ := set $env "POSTERN_PUBLIC_URL" (print "https://" .Values.ingress.host) }}
{{- end }}
{{- range $name, $value := $env }}
{{- /* Kubernetes would expand $(NAME), and halve $$. */}}
- name: {{ quote $name }}
  value: {{ include "postern.text" $value | replace "$" "$$" | toJson }}
{{- end }}
{{- end }}
