# The least that the chart installs with.
image:
  repository: registry.example.com/annals
existingSecret: annals
publicUrl: https://annals.example.com
