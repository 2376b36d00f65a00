# yaml-language-server: $schema=runtime/templates/config.schema.json
# prettier-ignore
---
# realcheck's settings for this project. Every key is optional.

verification:
  # A run is verified only when this command exits 0.
  {{command}}
  # timeout: auto
  # retries: 0
  # Secrets that no file of the project names are kept from the check.
  # Name here any that it needs all the same.
  # passEnv: [NPM_TOKEN]

# After a pass, a model reads the redacted diff against the goal.
# review:
#   enabled: true

gate:
  # When true, every turn that changes files must pass the check.
  always: {{always}}

# limits:
#   duration: 4h
#   maxIterations: 50
