# Every hook runs on every commit, since a change to some other file can break an architecture or make an
# output stale. `looparch ci hook` works out which architectures the commit affects. With `args: [.]`,
# the first two also take the repository's own agent workflows.
- id: looparch-lint
  name: looparch lint
  description: Check loop architectures for errors and hazards.
  entry: looparch ci hook lint
  language: python
  files: \.(looparch|loopmanager)\.ya?ml$
  always_run: true
  require_serial: true
  verbose: true # pre-commit would else hide the warnings of a run that passes.

- id: looparch-render
  name: looparch render
  description: Redraw the picture beside each loop architecture.
  entry: looparch ci hook render
  language: python
  files: \.(looparch|loopmanager)\.ya?ml$
  always_run: true
  require_serial: true

- id: looparch-embed
  name: looparch embed
  description: Refill the looparch markers in the documents named in `args`.
  entry: looparch embed
  args: [README.md]
  language: python
  pass_filenames: false
  always_run: true
