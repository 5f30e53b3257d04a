{{- $own := dict "root" $ "name" "setup" }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "secondkey.name" $own }}
  labels: {{- include "secondkey.labels" $own | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  backoffLimit: 2
  template: {{- include "secondkey.pod" $own | nindent 4 }}
