# frozen_string_literal: true

require_relative "host"

# The gem's own code.
module DXRubyRS
  def self.save_dir(name) = SaveDir.path(name)

  # Where a game keeps its saves: in the user's data folder, unless a run has put another place in its stead.
  module SaveDir
    LONGEST_NAME = 255
    # What some system refuses in a name, or reads as something else. With "%" among it, no two names become one.
    SPECIAL = %r{[[:cntrl:]/\\:*?"<>|%]|[. ]\z|\A(?=(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(?:\.|\z)).}i

    class << self
      attr_accessor :stand_in

      def path(name)
        folder = folder_name(name)
        (stand_in ? stand_in.path(folder) : make(real_path(folder))).dup
      rescue SystemCallError => e
        raise DXRuby::DXRubyError, "cannot use the save folder #{folder}: #{e.message}", cause: nil
      end

      def real_path(folder) = File.join(data_folder, folder)

      # Saves are private, as the XDG rules ask of a folder that a program makes.
      def make(path)
        return path if Disk.directory?(path)

        make(Disk.dirname(path)) unless Disk.dirname(path) == path
        Disk.mkdir(path, 0o700)
        path
      rescue Errno::EEXIST
        Disk.directory?(path) ? path : raise
      end

      private

      # APPDATA moves it on Windows, as XDG_DATA_HOME and HOME do elsewhere.
      def data_folder
        named = ENV.fetch("APPDATA", "") if Host.windows?
        Disk.absolute_path(Strings.file_name(named && File.absolute_path?(named) ? named : System.data_folder))
      end

      def folder_name(name)
        raise TypeError, "name must be a String, not #{name.class}" unless name.is_a?(String)

        folder = Strings.utf8(name).gsub(SPECIAL) { |special| special.bytes.map { format("%%%02X", _1) }.join }
        return folder if folder.bytesize.between?(1, LONGEST_NAME)

        raise ArgumentError, "name must make a folder's name of 1 to #{LONGEST_NAME} bytes, not #{folder.bytesize}"
      end
    end
  end
  private_constant :SaveDir
end
