{{- if .Values.networkPolicy.enabled }}
{{- $workloads := include "secondkey.workloads" . | splitList " " }}
{{- range $name := append $workloads "setup" }}
{{- $own := dict "root" $ "name" $name }}
{{- $egress := (include "secondkey.settings" $own | fromYaml).egress }}
{{- $from := $.Values.networkPolicy.monitors }}
{{- $to := list }}
{{- if has $name (list "gate" "approval" "notifier") }}
{{- $from = concat $from $.Values.networkPolicy.clients }}
{{- end }}
{{- range $workloads }}
{{- $other := dict "root" $ "name" . }}
{{- $peer := dict "podSelector" (dict "matchLabels" (include "secondkey.labels" $other | fromYaml)) }}
{{- if has $name (include "secondkey.asks" $other | splitList " ") }}{{ $from = append $from $peer }}{{ end }}
{{- if has . (include "secondkey.asks" $own | splitList " ") }}{{ $to = append $to $peer }}{{ end }}
{{- end }}
{{- $ports := list (dict "port" 8700) }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- if eq $name "setup" }}
  # The Job is a hook, which runs before Helm makes any ordinary resource.
  name: {{ include "secondkey.name" $own }}-hook
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation
  {{- else }}
  name: {{ include "secondkey.name" $own }}
  {{- end }}
  labels: {{- include "secondkey.labels" $own | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "secondkey.labels" $own | nindent 6 }}
  policyTypes: [Ingress{{ if $egress }}, Egress{{ end }}]
  # A rule with no peers would admit everyone.
  ingress: {{ ternary list (list (dict "from" $from "ports" $ports)) (empty $from) | toJson }}
  {{- if $egress }}
  egress: {{ ternary $egress (append $egress (dict "to" $to "ports" $ports)) (empty $to) | toJson }}
  {{- end }}
{{- end }}
{{- end }}
