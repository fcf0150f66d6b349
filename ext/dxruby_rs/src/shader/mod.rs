//! `DXRuby::Shader`: one set of values for a `Core`.

mod core;
pub mod values;

use std::cell::Ref;

use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, Module, Object, RModule, Ruby, TypedData, Value, gc};

use self::core::{Core, Declared};
use crate::ruby::{Call, Error, FromArg, GvlCell, Receiver, Result, methods, raw};

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Shader", free_immediately, mark)]
pub struct Shader {
    /// The `Core`, then a value or nil for each of its parameters. Empty before `initialize`.
    values: GvlCell<Vec<Value>>,
    /// The reader's and the writer's name for each parameter. They outlast a disposed `Core`.
    accessors: GvlCell<Vec<[rb_sys::ID; 2]>>,
}

impl DataTypeFunctions for Shader {
    fn mark(&self, marker: &gc::Marker) {
        self.values.borrow().iter().for_each(|&value| marker.mark(value));
    }
}

impl Receiver for Shader {
    const DESCRIPTION: &str = "a Shader";
}

/// A Shader that can be drawn with.
#[derive(Clone, Copy)]
pub struct Usable(Value);

impl FromArg for Usable {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let core = Shader::of(value, name)?.values.borrow().first().copied();
        Core::of(core.ok_or_else(|| Error::disposed("Shader"))?, "core")?.compiled()?;
        Ok(Self(value))
    }
}

impl Usable {
    /// What a draw keeps a copy of.
    pub fn values(&self) -> Ref<'_, Vec<Value>> {
        raw::data::<Shader>(self.0).expect("it was checked").values.borrow()
    }
}

/// Every accessor is this one function, which finds its parameter by the name that it was defined under.
fn access(call: Call) -> Result<Value> {
    // SAFETY: it only reads the present frame.
    let (shader, name) = (call.receiver::<Shader>()?, unsafe { rb_sys::rb_frame_this_func() });
    let index = shader
        .accessors
        .borrow()
        .iter()
        .position(|names| names.contains(&name))
        .ok_or_else(|| Error::disposed("Shader"))?;
    let slot = &mut shader.values.borrow_mut()[1 + index];
    *slot = call.args.first().copied().unwrap_or(*slot);
    Ok(*slot)
}

fn set_up(object: Value, values: Vec<Value>) -> Result<Value> {
    let declared = Core::of(values[0], "core")?.compiled()?.declared.clone();
    let shader = Shader::of(object, "the receiver")?;
    shader.accessors.replace(declared.iter().map(|&Declared { reader, writer, .. }| [reader, writer]).collect());
    shader.values.replace(values);
    let singleton = magnus::RTypedData::from_value(object).expect("it is a Shader").singleton_class()?;
    for Declared { name, .. } in
        declared.iter().filter(|declared| declared.name != "technique" && !declared.name.contains('\0'))
    {
        // A clone has its accessors already.
        if !singleton.funcall::<_, _, bool>("method_defined?", (name.as_str(), false))? {
            methods!(@named singleton, name, 0..=0, access);
            methods!(@named singleton, &format!("{name}="), 1..=1, access);
        }
    }
    Ok(object)
}

fn initialize(call: Call) -> Result<Value> {
    let (core, technique) = (call.args[0], call.get::<Value>(1, "technique")?);
    let value = |declared: &Declared| if declared.name == "technique" { technique } else { raw::nil() };
    let values = [core].into_iter().chain(Core::of(core, "core")?.compiled()?.declared.iter().map(value)).collect();
    set_up(call.this, values)
}

fn initialize_copy(call: Call) -> Result<Value> {
    let values = call.get::<Usable>(0, "the original")?.values().clone();
    set_up(call.this, values)
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> std::result::Result<(), magnus::Error> {
    let class = dxruby.define_class("Shader", ruby.class_object())?;
    class.define_alloc_func::<Shader>();
    core::init(class.define_class("Core", ruby.class_object())?);
    methods!(class,
        "initialize" 1..=2 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "technique" 0..=0 => access,
        "technique=" 1..=1 => access,
    );
    Ok(())
}
