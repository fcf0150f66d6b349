//! `DXRuby::Shader`: one set of values for a `Core`.

mod core;
pub mod values;

use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, Module, Object, RModule, Ruby, TypedData, Value, gc};

use self::core::{Core, Declared};
use crate::ruby::method::{Definition, define_all, definition};
use crate::ruby::{Error, FromArg, GvlCell, Held, Receiver, Result, calls, make, methods, raw};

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
        self.values.for_marking(marker).iter().for_each(|&value| marker.mark(value));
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
    /// Gives `read` what a draw keeps a copy of. It must not call Ruby.
    pub fn with_values<R>(self, read: impl FnOnce(&[Value]) -> R) -> R {
        read(&raw::data::<Shader>(self.0).expect("it was checked").values.borrow())
    }
}

// Every accessor is one of these two, which finds its parameter by the name that it was defined under.
const READER: Definition = definition!(() => read, writer: "", receiver: this);
const WRITER: Definition = definition!((value) => write, writer: "=", receiver: this);

impl Shader {
    /// The place in `values` of the parameter whose accessor is running.
    fn accessed_index(&self) -> Result<usize> {
        // SAFETY: it only reads the present frame.
        let name = unsafe { rb_sys::rb_frame_this_func() };
        let parameter = self.accessors.borrow().iter().position(|names| names.contains(&name));
        Ok(1 + parameter.ok_or_else(|| Error::disposed("Shader"))?)
    }
}

fn read(shader: Held<Shader>) -> Result<Value> {
    let index = shader.accessed_index()?;
    Ok(shader.values.borrow()[index])
}

fn write(shader: Held<Shader>, value: Value) -> Result<()> {
    let index = shader.accessed_index()?;
    shader.values.borrow_mut()[index] = value;
    Ok(())
}

/// Takes on `values`, and defines an accessor for each.
fn set_up(shader: &Held<Shader>, values: Vec<Value>) -> Result<Value> {
    let declared = Core::of(values[0], "core")?.compiled()?.declared.clone();
    shader.accessors.replace(declared.iter().map(|&Declared { reader, writer, .. }| [reader, writer]).collect());
    shader.values.replace(values);
    let singleton = magnus::RTypedData::from_value(shader.value()).expect("it is a Shader").singleton_class()?;
    for Declared { name, .. } in &declared {
        // A clone has its accessors already.
        if name != "technique"
            && !name.contains('\0')
            && !calls::owns_method(singleton.as_value(), make::symbol(name)?)?
        {
            define_all(singleton, &[(name, READER), (&format!("{name}="), WRITER)])?;
        }
    }
    Ok(shader.value())
}

fn initialize(shader: Held<Shader>, core: Held<Core>, technique: Value) -> Result<Value> {
    let initial = |declared: &Declared| if declared.name == "technique" { technique } else { raw::nil() };
    let mut values = vec![core.value()];
    values.extend(core.compiled()?.declared.iter().map(initial));
    set_up(&shader, values)
}

fn initialize_copy(shader: Held<Shader>, original: Usable) -> Result<Value> {
    set_up(&shader, original.with_values(<[Value]>::to_vec))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Shader", ruby.class_object())?;
    class.define_alloc_func::<Shader>();
    core::init(class.define_class("Core", ruby.class_object())?)?;
    methods!(class,
        "initialize"(core, [technique]) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "technique"() => read,
        "technique="(technique) => write,
    )
}
