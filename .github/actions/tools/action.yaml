name: Tools
description: Keeps the tools that make fetches between runs
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: .tools
        key: tools-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ hashFiles('scripts/tools.sh', 'package.json') }}
