# frozen_string_literal: true

require_relative "../ext/dxruby_rs/prerequisites"

RSpec.describe "A source install", :once do
  # It has the programs and the files that it lists, and Rust's library for `targets`.
  machine = Struct.new(:platform, :programs, :files, :variables, :targets, :rust, :links, keyword_init: true) do
    def variable(name) = variables[name]
    def exist?(path) = [*files, *targets].any? { path.end_with?(_1) }
    def glob(pattern) = files.select { File.fnmatch?(pattern, _1, File::FNM_EXTGLOB) }
    def rust_links? = links

    def output_of(*command)
      return unless programs.include?(command.first) || programs.include?(command.join(" "))

      { "cargo" => "cargo #{rust}", "rustc" => "/rustlib/#{command.last}", "xcode-select" => "/CommandLineTools" }
        .fetch(command.first, "")
    end
  end

  linux = { platform: "x86_64-linux-gnu", programs: ["cargo", "rustc", "cc", "pkg-config alsa", "pkg-config libudev"],
            files: %w[/ruby.h /usr/lib/llvm-14/lib/libclang.so] }
  windows = { platform: "x64-mingw-ucrt", programs: %w[cargo rustc gcc make], files: ['C:\msys64\bin/libclang.dll'],
              variables: { "PATH" => 'C:\Windows;C:\msys64\bin' }, targets: %w[x86_64-pc-windows-gnu] }
  arm_windows = { **windows, platform: "aarch64-mingw-ucrt", programs: %w[cargo rustc clang make],
                             targets: %w[aarch64-pc-windows-gnullvm] }
  macos = { platform: "arm64-darwin24", programs: %w[cargo rustc xcode-select], files: %w[/CommandLineTools],
            targets: %w[aarch64-apple-darwin] }

  define_method(:on) do |system, **changes|
    usual = { variables: {}, targets: [], rust: "#{Prerequisites::RUST}.0", links: true }
    Prerequisites.new(machine.new(**usual.merge(system, changes)))
  end

  it "takes Rust's target from the Ruby, and asks nothing of a machine that has everything" do
    found = [linux, windows, arm_windows, macos].map { on(_1) }
    expect(found.map(&:rust_target))
      .to eq [nil, "x86_64-pc-windows-gnu", "aarch64-pc-windows-gnullvm", "aarch64-apple-darwin"]
    expect(found.flat_map { _1.faults + _1.notices }).to be_empty
  end

  {
    "no Rust" => [linux, { programs: %w[cc] }, /rustup.rs/],
    "an old Rust" => [macos, { rust: "1.9.0" }, /1.9 is older.*rustup update/],
    "a bare Linux" => [linux, { programs: %w[cargo], files: [] }, /build-essential/, /ruby-dev/, /libclang-dev/],
    "no GNU target" => [windows, { targets: [] }, /rustup target add x86_64-pc-windows-gnu\z/],
    "no linker for Rust's own kind" => [windows, { links: false }, /rustup default stable-x86_64-pc-windows-gnu\z/],
    "no MSYS2" => [windows, { programs: %w[cargo rustc], files: [] }, /ridk install/, /mingw-w64-ucrt-x86_64-clang\z/],
    "no make" => [windows, { programs: %w[cargo rustc gcc] }, /ridk install/],
    "a bare Windows on ARM" => [arm_windows, { programs: %w[cargo rustc gcc make], files: [], targets: [] },
                                /add aarch64-pc-windows-gnullvm\z/, /MSYS2's clang/, /mingw-w64-clang-aarch64-clang\z/],
    "a 32-bit Windows Ruby" => [windows, { platform: "i386-mingw32" }, /i386-mingw32.*64-bit Ruby/],
    "a Ruby from Visual Studio" => [windows, { platform: "x64-mswin64_140" }, /rubyinstaller.org/],
    "no Xcode" => [macos, { programs: %w[cargo rustc] }, /xcode-select --install/],
    "an Xcode that was removed" => [macos, { files: [] }, /xcode-select --install/],
    "an Intel Ruby on an ARM Mac" => [macos, { platform: "x86_64-darwin24" }, /target add x86_64-apple-darwin\z/]
  }.each do |lack, (system, changes, *faults)|
    it("names the mend for #{lack}") { expect(on(system, **changes).faults).to match faults }
  end

  it "finds libclang on Windows in MSYS2, in LLVM's folder, or where the user says" do
    places = [{}, { files: ["C:/Program Files/LLVM/bin/libclang.dll"] }, { variables: { "LIBCLANG_PATH" => "D:/own" } }]
    expect(places.map { on(windows, **_1).windows_libclang })
      .to eq ['C:\msys64\bin', "C:/Program Files/LLVM/bin", "D:/own"]
  end

  it "does without the sound or the pads whose headers are missing" do
    found = [[], ["pkg-config alsa"], ["pkg-config libudev"]].map { on(linux, programs: ["cargo", "cc", *_1]) }
    expect(found.flat_map(&:faults)).to be_empty
    expect(found.map { _1.devices_left_out.map(&:crate) }).to eq [%w[pads speaker], %w[pads], %w[speaker]]
    expect(found.first.notices).to match [/without game pads.*libudev-dev/, /without sound.*libasound2-dev/]
  end

  describe "without ALSA's headers", :in_empty_folder, if: RUBY_PLATFORM.include?("linux") do
    let(:env) { { "PATH" => "#{Dir.pwd}:#{ENV.fetch("PATH")}", "CARGO_TARGET_DIR" => "target" } }
    let(:sources) { "#{Scripts::ROOT}/ext/dxruby_rs" }

    before do
      File.write("pkg-config", "#!/bin/sh\ntest $1 != alsa", perm: 0o755)
      File.write("cargo", <<~SH, perm: 0o755)
        #!/bin/sh
        echo "cargo 9.0.0 $*"
        mkdir -p target/release && cd target/release && touch libdxruby_rs.so libdxruby_rs_pads.so
      SH
    end

    it "says so on the terminal, though RubyGems takes the build's output" do
      require "pty"
      command = ["sh", "-c", '"$0" "$1" >log 2>&1; read _', RbConfig.ruby, "#{sources}/extconf.rb"]
      PTY.spawn(env, *command) do |screen, keys, pid|
        expect(screen.wait_readable(Scripts::SECONDS) && screen.gets).to match(/without sound.*libasound2-dev/)
        keys.puts
        Process.wait(pid)
      end
    end

    it "builds the rest, and keeps no sound library of an earlier build" do
      FileUtils.touch("#{FileUtils.mkdir("lib").first}/libdxruby_rs_speaker.so")
      expect(run_ruby("-r#{sources}/cargo_build", "-e", "CargoBuild.install('lib')", env:))
        .to match [/--workspace .*--exclude speaker$/, /without sound/, be_success]
      expect(Dir.children("lib")).to contain_exactly("dxruby_rs.so", "libdxruby_rs_pads.so")
    end
  end
end
