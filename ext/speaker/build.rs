fn main() {
    // For recording, cpal names functions that came with macOS 14.2. Playing calls none of them, so with a weak link an
    // older system can still load this library.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-weak_framework,CoreAudio");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
