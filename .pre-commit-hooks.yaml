- id: enumlint
  name: enumlint
  description: Keep C and C++ enums in step with the switches, tables and bindings that list them.
  entry: enumlint check --tracked-only
  args: [--since=HEAD]
  language: python
  # A new enumerator breaks files that the commit does not touch, so check the whole project.
  pass_filenames: false
  files: '(?i)(\.(c|cc|cce|cl|cpp|cppm|cs|cxx|c\+\+|cu|cuh|def|h|h\.in|hpp\.in|hh|hip|hpp|hxx|h\+\+|inc|inl|ino|ipp|ixx|java|jl|kt|m|mm|py|pyi|rs|tcc|tpp)|(^|/)(enumlint|pyproject)\.toml)$'
