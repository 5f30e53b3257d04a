{{/* The workloads that run for good, with spaces between. */}}
{{- define "secondkey.workloads" -}}
{{- if .Values.kafkaBrokers -}}
approval policy executor audit{{ if .Values.notifier }} notifier{{ end }}
{{- else -}}
gate
{{- end -}}
{{- end }}

{{/* The rest take a dict of `root` and a workload's `name`. */}}

{{- define "secondkey.name" -}}
{{ .root.Release.Name }}-{{ .name }}
{{- end }}

{{- define "secondkey.labels" -}}
app.kubernetes.io/name: secondkey
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .name }}
{{- end }}

{{- define "secondkey.settings" -}}
{{ mergeOverwrite (deepCopy .root.Values.defaults) (get .root.Values.workloads .name | default dict) | toYaml }}
{{- end }}

{{/* Whom a service asks directly. Its variables and the others' network policies both follow from this. */}}
{{- define "secondkey.asks" -}}
{{ get (dict "approval" (ternary "policy audit executor" "policy audit" .root.Values.claimAhead) "executor" "approval" "notifier" "approval") .name }}
{{- end }}

{{- define "secondkey.env" -}}
{{- $values := .root.Values -}}
{{- $env := dict
  "SECONDKEY_DEPLOYMENT" $values.deployment
  "SECONDKEY_PUBLIC_URL" $values.publicUrl
  "SECONDKEY_ANCHORS" $values.anchors
  "SECONDKEY_HOST" "0.0.0.0"
  "SECONDKEY_PORT" "8700"
  "SECONDKEY_KEYS" "/run/secondkey"
  "SECONDKEY_POLICY" "/etc/secondkey/secondkey.yaml" -}}
{{- with $values.kafkaBrokers }}{{ $_ := set $env "SECONDKEY_KAFKA_BROKERS" (join "," .) }}{{ end -}}
{{- if $values.pinnedReviewers }}{{ $_ := set $env "SECONDKEY_REVIEWERS" "/etc/secondkey/reviewers.yaml" }}{{ end -}}
{{- if $values.witnesses }}{{ $_ := set $env "SECONDKEY_WITNESSES" "/etc/secondkey/witnesses.txt" }}{{ end -}}
{{- if $values.notifier }}{{ $_ := set $env "SECONDKEY_NOTIFIER" "/etc/secondkey/notifier.yaml" }}{{ end -}}
{{- range include "secondkey.asks" . | splitList " " | compact -}}
{{- $_ := set $env (printf "SECONDKEY_%s_URL" (upper .)) (printf "http://%s-%s:8700" $.root.Release.Name .) -}}
{{- end -}}
{{- range $name, $value := mergeOverwrite $env $values.env }}
- { name: {{ $name | quote }}, value: {{ $value | quote }} }
{{- end -}}
{{- end }}

{{/* A pod's template. */}}
{{- define "secondkey.pod" -}}
{{- $settings := include "secondkey.settings" . | fromYaml -}}
{{- $isSetup := eq .name "setup" -}}
metadata:
  labels: {{- include "secondkey.labels" . | nindent 4 }}
  annotations: {{ toJson $settings.podAnnotations }}
spec:
  restartPolicy: {{ ternary "Never" "Always" $isSetup }}
  serviceAccountName: {{ $settings.serviceAccountName | quote }}
  automountServiceAccountToken: false
  enableServiceLinks: false
  # Longer than a service gives its calls in progress.
  terminationGracePeriodSeconds: 30
  imagePullSecrets: {{ toJson .root.Values.imagePullSecrets }}
  nodeSelector: {{ toJson $settings.nodeSelector }}
  tolerations: {{ toJson $settings.tolerations }}
  affinity: {{ toJson $settings.affinity }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    fsGroup: 1000
    seccompProfile: { type: RuntimeDefault }
  containers:
    - name: secondkey
      image: {{ .root.Values.image | quote }}
      args:
        - --dotenv
        - /run/secondkey/env
        - {{ ternary "setup" "serve" $isSetup }}
        {{- if not (has .name (list "setup" "gate")) }}
        - {{ .name }}
        {{- end }}
      env: {{- include "secondkey.env" . | trim | nindent 8 }}
      resources: {{ toJson $settings.resources }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      # Whole folders, since a file that is mounted by subPath is never updated.
      volumeMounts:
        - { name: own, mountPath: /run/secondkey, readOnly: true }
        - { name: policy, mountPath: /etc/secondkey, readOnly: true }
        - { name: tmp, mountPath: /tmp }
      {{- if not $isSetup }}
      ports:
        - { name: http, containerPort: 8700 }
      startupProbe:
        httpGet: { path: /healthz, port: http }
        periodSeconds: 2
        failureThreshold: 300
      livenessProbe:
        httpGet: { path: /healthz, port: http }
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: { path: /readyz, port: http }
        periodSeconds: 5
        timeoutSeconds: 5
      {{- end }}
  volumes:
    - name: own
      projected:
        defaultMode: 288 # 0440
        sources:
          - secret: { name: {{ include "secondkey.name" . }} }
          - configMap: { name: {{ .root.Release.Name }}-trusted }
    - name: policy
      configMap: { name: {{ .root.Release.Name }}-policy-file }
    - name: tmp
      emptyDir: {}
{{- end }}
