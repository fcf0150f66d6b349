//! `DXRuby::Shader`: one set of values for a `Core`.

pub mod core;
pub mod values;

use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, Module, Object, RModule, Ruby, TypedData, Value, gc};

use self::core::{Core, Declared};
use crate::advice;
use crate::ruby::method::{Definition, define, definition};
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

fn set_technique(shader: Held<Shader>, technique: Value) -> Result<()> {
    let core = shader.values.borrow().first().copied();
    write(shader, technique)?;
    core.and_then(raw::data::<Core>).map_or(Ok(()), |core| advice::check_technique(&core, technique))
}

/// Takes on `values`, and defines an accessor for each.
fn set_up(shader: &Held<Shader>, values: Vec<Value>) -> Result<Value> {
    let core = Core::of(values[0], "core")?;
    let accessors = core.compiled()?.declared.iter().map(|declared| [declared.reader, declared.writer]).collect();
    shader.accessors.replace(accessors);
    shader.values.replace(values);
    let singleton = magnus::RTypedData::from_value(shader.value()).expect("it is a Shader").singleton_class()?;
    // Defining a method runs `singleton_method_added`, so nothing is borrowed or copied across it.
    let accessors = (0..).map_while(|index| shader.accessors.borrow().get(index).copied());
    let technique = make::id("technique")?;
    for [reader, writer] in accessors.filter(|&[reader, _]| reader != technique) {
        // A clone has its accessors already.
        if !calls::owns_method(singleton.as_value(), make::symbol_of(reader)?)? {
            define(singleton, reader, READER)?;
            define(singleton, writer, WRITER)?;
        }
    }
    Ok(shader.value())
}

fn initialize(shader: Held<Shader>, core: Held<Core>, technique: Value) -> Result<Value> {
    advice::check_technique(&core, technique)?;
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
        "technique="(technique) => set_technique,
    )
}
