# frozen_string_literal: true

RSpec.describe "A dialog", :in_empty_folder, :once, :window, unix: "a shell script stands in for zenity" do
  # With no session bus to find a portal on, dialogs are zenity's. This one notes its arguments, and answers at once.
  def output_choosing(path, script)
    File.binwrite("answer", "#{path}\n")
    File.write("zenity", "#!/bin/sh\nprintf '%s\\n' \"$@\" > arguments\ncat answer\n", perm: 0o755)
    env = { "PATH" => "#{Dir.pwd}:#{ENV.fetch("PATH")}", "DBUS_SESSION_BUS_ADDRESS" => "unix:path=#{Dir.pwd}/no_bus" }
    output_of(script, env: LiveGame.environment.merge(env))
  end

  it "gives a UTF-8 path, with a window or without" do
    expect(output_choosing("/絵/猫.png", <<~RUBY).lines(chomp: true)).to eq ["UTF-8 /絵/猫.png .png"] * 3
      paths = [Window.open_filename([["画像", "*.png"]], "開く")]
      Window.create
      paths << Window.save_filename([], "保存") << Window.folder_dialog
      paths.each { puts [_1.encoding, _1, File.extname(_1)].join(" ") }
    RUBY
  end

  it "takes Windows' patterns, and any text" do
    output_choosing("/a", 'Window.open_filename([["画\0像".encode("Windows-31J"), "*.png;*.jpg"], ["All", "*.*"]], "\0")')
    expect(File.read("arguments", encoding: "UTF-8").lines(chomp: true)).to include("画像 | *.png *.jpg", "All | *")
  end
end
