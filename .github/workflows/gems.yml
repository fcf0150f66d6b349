name: Gems
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # An old Linux, since the gem needs the builder's glibc or a later one.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: bin/setup
      - if: runner.os == 'Windows'
        run: rustup target add x86_64-pc-windows-gnu
      - {id: ruby31, uses: ruby/setup-ruby@v1, with: {ruby-version: "3.1"}}
      - {id: ruby32, uses: ruby/setup-ruby@v1, with: {ruby-version: "3.2"}}
      - {id: ruby33, uses: ruby/setup-ruby@v1, with: {ruby-version: "3.3"}}
      - {id: ruby34, uses: ruby/setup-ruby@v1, with: {ruby-version: "3.4"}}
      - {id: ruby40, uses: ruby/setup-ruby@v1, with: {ruby-version: "4.0"}}
      # On Windows this adds the two Rubies that `rake windows:gem` has no source for, through the same code.
      - run: rake gems smoke:platform
        env:
          RUBIES: ${{ join(steps.*.outputs.ruby-prefix, runner.os == 'Windows' && '/bin/ruby;' || '/bin/ruby:') }}/bin/ruby
      - uses: actions/upload-artifact@v4
        with:
          name: gems-${{ matrix.os }}
          path: pkg/*.gem
