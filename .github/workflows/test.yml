name: Test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, "rake windows:spec", "rake arm:spec lint:cross"]
    runs-on: ubuntu-latest
    container: rust:1.94-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
      - run: bin/setup
      - run: ${{ matrix.command }}

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        ruby: ["3.1", "4.0"]
    runs-on: ${{ matrix.os }}
    env:
      DXRUBY_RENDERER: cpu
    steps:
      - uses: actions/checkout@v4
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: ${{ matrix.ruby }}
      - if: runner.os == 'Windows'
        run: rustup target add x86_64-pc-windows-gnu
      - run: gem install rspec
      - run: rake compile:checked
      # The other specs need ImageMagick, SoX or a display.
      - run: rspec spec/conformance_spec.rb spec/draw_many_spec.rb spec/hlsl_spec.rb spec/sprite_spec.rb spec/testing_spec.rb
      - run: rake smoke:source
