- id: looparch-lint
  name: looparch lint
  description: Check loop architectures for errors and hazards.
  entry: looparch lint
  language: python
  files: \.(looparch|loopmanager)\.ya?ml$

- id: looparch-render
  name: looparch render
  description: Redraw the picture beside each loop architecture.
  entry: looparch render
  language: python
  files: \.(looparch|loopmanager)\.ya?ml$
  require_serial: true

# It runs on every commit, since a document goes stale through a change to some other file.
- id: looparch-embed
  name: looparch embed
  description: Refill the looparch markers in the documents named in `args`.
  entry: looparch embed
  args: [README.md]
  language: python
  pass_filenames: false
  always_run: true
