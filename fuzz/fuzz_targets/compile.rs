//! From the project's root: cargo fuzz run --sanitizer none compile fuzz/corpus fuzz/seeds

#![no_main]

use effect::{LANES, Lanes, Machine, PixelInputs, Program, Textures};

struct Blank;

impl Textures for Blank {
    fn sample(&self, _: usize, _: &Lanes, _: &Lanes, _: &mut Lanes) {}
}

fn set_up(program: &Program, parameters: &[f32], inputs: usize) -> Vec<f32> {
    program.set_up(parameters, &vec![0.5; inputs], &mut vec![0.0; program.setup_registers()]).collect()
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(effect) = effect::compile(source, &["a".into(), "m".into()]) else { return };
    for pass in effect.techniques.iter().flat_map(|technique| &technique.passes) {
        if let Some(vertex) = &pass.vertex {
            assert_eq!(set_up(vertex, &effect.initial_values, 5).len(), 5 + pass.interpolants.len());
        }
        let constants =
            set_up(&pass.pixel, &effect.initial_values, PixelInputs::PLANES + 3 + 3 * pass.interpolants.len());
        let mut registers = vec![Lanes([0.0; LANES]); pass.pixel.registers()];
        Machine::new(&pass.pixel, &constants, &mut registers).run(&Lanes([1.5; LANES]), &Lanes([2.5; LANES]), &Blank);
        pass.pixel.wgsl(false);
    }
});
