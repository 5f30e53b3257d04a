{{- range include "secondkey.workloads" . | splitList " " }}
{{- $own := dict "root" $ "name" . }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "secondkey.name" $own }}
  labels: {{- include "secondkey.labels" $own | nindent 4 }}
spec:
  replicas: {{ (include "secondkey.settings" $own | fromYaml).replicas }}
  # Two releases must not share the log. Records wait for the audit service, and no action does.
  strategy: { type: {{ ternary "Recreate" "RollingUpdate" (has . (list "audit" "gate")) }} }
  selector:
    matchLabels: {{- include "secondkey.labels" $own | nindent 6 }}
  template: {{- include "secondkey.pod" $own | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "secondkey.name" $own }}
  labels: {{- include "secondkey.labels" $own | nindent 4 }}
spec:
  selector: {{- include "secondkey.labels" $own | nindent 4 }}
  ports:
    - { name: http, port: 8700, targetPort: http }
{{- end }}
