# pre-commit passes no deleted file to a hook, so both always run, on the whole project.
- id: hipgen
  name: hipgen
  description: Regenerates the CMake files from the tracked sources, and fails if any changed.
  entry: hipgen hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: hipgen-check
  name: hipgen check
  description: Fails if the generated CMake files are out of date. Writes nothing.
  entry: hipgen check --tracked
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
