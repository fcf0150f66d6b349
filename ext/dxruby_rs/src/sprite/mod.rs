//! `DXRuby::Sprite`: its attributes, and drawing it.

mod checking;
mod dispatch;
mod lists;
mod volumes;

use std::cell::Cell;

use glam::{Vec2, vec2};
use graphics::Size;
use graphics::draw::Paint;
use magnus::rb_sys::AsRawValue;
use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, IntoValue, Module, RHash, RModule, Ruby, TypedData, Value, gc};
use memory::{Category, Charge, Place};

use crate::render_target::{Picture, Placement, RenderTarget};
use crate::ruby::{Call, Error, FromArg, Receiver, Result, methods, raw, ruby};
use crate::window;
pub use checking::Callback;
use dispatch::Native;

macro_rules! attributes {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy)]
        pub enum Attribute { $($variant),* }
        const NAMES: &[&str] = &[$($name),*];

        fn define_accessors(class: magnus::RClass) {
            $(methods!(class,
                $name 0..=0 => |call| Ok(call.receiver::<Sprite>()?.get(Attribute::$variant)),
            );
            methods!(@named class, concat!($name, "="), 1..=1, |call| Sprite::set(call.this, Attribute::$variant, call.args[0]));)*
        }
    };
}

attributes! {
    X "x" Y "y" Image "image" Angle "angle" ScaleX "scale_x" ScaleY "scale_y" OffsetSync "offset_sync"
    Collision "collision" CollisionEnable "collision_enable" CollisionSync "collision_sync"
    CenterX "center_x" CenterY "center_y" Z "z" Alpha "alpha" Blend "blend" Shader "shader" Target "target" Visible "visible"
}

/// Write-barrier protected, so that old sprites cost a minor GC nothing. Only `set` stores a value.
#[derive(TypedData)]
#[magnus(class = "DXRuby::Sprite", free_immediately, size, mark, wb_protected)]
pub struct Sprite {
    vanished: Cell<bool>,
    _charge: Charge,
    attributes: [Cell<Value>; NAMES.len()],
}

// SAFETY: as for `GvlCell`.
unsafe impl Send for Sprite {}

impl Default for Sprite {
    fn default() -> Self {
        use Attribute::*;
        let sprite = Self {
            vanished: Cell::new(false),
            _charge: Charge::new(Category::Scene, Place::Cpu, size_of::<Self>()),
            attributes: std::array::from_fn(|_| Cell::new(raw::nil())),
        };
        for (attribute, number) in [(X, 0), (Y, 0), (Z, 0), (Angle, 0), (ScaleX, 1), (ScaleY, 1), (Alpha, 255)] {
            sprite.attributes[attribute as usize].set(raw::small_integer(number));
        }
        for (attribute, flag) in [(Visible, true), (CollisionEnable, true), (CollisionSync, true), (OffsetSync, false)]
        {
            sprite.attributes[attribute as usize].set(flag.into_value_with(&ruby()));
        }
        sprite
    }
}

impl DataTypeFunctions for Sprite {
    fn mark(&self, marker: &gc::Marker) {
        self.attributes.iter().for_each(|value| marker.mark(value.get()));
    }
}

impl Receiver for Sprite {
    const DESCRIPTION: &str = "a Sprite";
}

impl Sprite {
    #[inline(always)]
    fn get(&self, attribute: Attribute) -> Value {
        self.attributes[attribute as usize].get()
    }

    #[inline(always)]
    pub fn set(sprite: Value, attribute: Attribute, value: Value) -> Result<Value> {
        Self::store(sprite, attribute as usize, value)
    }

    #[inline(always)]
    fn store(sprite: Value, index: usize, value: Value) -> Result<Value> {
        Self::of(sprite, "the receiver")?.attributes[index].set(value);
        if !rb_sys::SPECIAL_CONST_P(value.as_raw()) {
            // SAFETY: both are live objects.
            unsafe { rb_sys::rb_gc_writebarrier(sprite.as_raw(), value.as_raw()) };
        }
        Ok(value)
    }

    /// Attributes hold anything, and are converted only when they are needed.
    #[inline(always)]
    pub fn read<T: FromArg>(&self, attribute: Attribute) -> Result<T> {
        T::from_arg(self.get(attribute), NAMES[attribute as usize])
    }

    #[inline(always)]
    fn read_pair(&self, x: Attribute, y: Attribute) -> Result<Vec2> {
        Ok(vec2(self.read(x)?, self.read(y)?))
    }

    /// Whether the angle and scales are still the Integers that they start as, which spares converting them.
    #[inline(always)]
    fn is_plainly_upright(&self) -> bool {
        let is = |attribute, number| raw::same(self.get(attribute), raw::small_integer(number));
        is(Attribute::Angle, 0) & is(Attribute::ScaleX, 1) & is(Attribute::ScaleY, 1)
    }

    #[inline(always)]
    fn scale_and_degrees(&self) -> Result<(Vec2, f32)> {
        if self.is_plainly_upright() {
            return Ok((Vec2::ONE, 0.0));
        }
        Ok((self.read_pair(Attribute::ScaleX, Attribute::ScaleY)?, self.read(Attribute::Angle)?))
    }

    #[inline(always)]
    fn image_size(&self) -> Result<Size> {
        Picture::named(self.get(Attribute::Image), "image")?.size()
    }

    #[inline(always)]
    fn target(&self) -> Result<&RenderTarget> {
        let target = self.get(Attribute::Target);
        match raw::data(target) {
            Some(target) => Ok(target),
            None if raw::is_nil(target) || window::is_window(target) => Ok(RenderTarget::screen()),
            None => Err(Error::wrong_type("target", "nil, Window or a RenderTarget", target)),
        }
    }

    fn draw(&self) -> Result<()> {
        use Attribute::*;
        if self.vanished.get() || !self.read::<bool>(Visible)? || raw::is_nil(self.get(Image)) {
            return Ok(());
        }
        let (position, (scale, degrees)) = (self.read_pair(X, Y)?, self.scale_and_degrees()?);
        let placement = Placement {
            scale,
            degrees,
            centre: [self.read(CenterX)?, self.read(CenterY)?],
            offset_sync: self.read(OffsetSync)?,
            paint: Paint::new(self.read(Alpha)?, self.read(Blend)?),
            shader: self.read(Shader)?,
            z: self.read(Z)?,
        };
        let picture: Picture = self.read(Image)?;
        let (target, transform) = (self.target()?, placement.transform(picture.size()?.as_vec2() / 2.0));
        let at = target.less_origin(placement.corner(position, &transform));
        target.reserve(picture, |pending, source| pending.place(at, source, transform, &placement))
    }
}

fn initialize(call: Call) -> Result<Value> {
    let zero = raw::small_integer(0);
    Sprite::set(call.this, Attribute::X, call.get_or(0, "x", zero)?)?;
    Sprite::set(call.this, Attribute::Y, call.get_or(1, "y", zero)?)?;
    Sprite::set(call.this, Attribute::Image, call.get(2, "image")?)
}

fn initialize_copy(call: Call) -> Result<Value> {
    let original = Sprite::of(call.args[0], "the original")?;
    for (index, value) in original.attributes.iter().enumerate() {
        Sprite::store(call.this, index, value.get())?;
    }
    call.receiver::<Sprite>()?.vanished.set(original.vanished.get());
    Ok(call.this)
}

/// The assigned centre, else half the image.
fn centre(call: Call, attribute: Attribute, axis: usize) -> Result<Value> {
    let sprite = call.receiver::<Sprite>()?;
    if !raw::is_nil(sprite.get(attribute)) || raw::is_nil(sprite.get(Attribute::Image)) {
        return Ok(sprite.get(attribute));
    }
    Ok((sprite.image_size()?.as_vec2()[axis] / 2.0).into_value_with(&ruby()))
}

fn param_hash(call: Call) -> Result<RHash> {
    use Attribute::*;
    #[rustfmt::skip]
    const KEYS: [(&str, Attribute); 10] = [
        ("angle", Angle), ("alpha", Alpha), ("z", Z), ("scalex", ScaleX), ("scaley", ScaleY), ("centerx", CenterX),
        ("centery", CenterY), ("shader", Shader), ("blend", Blend), ("offset_sync", OffsetSync),
    ];
    let sprite = call.receiver::<Sprite>()?;
    Ok(ruby().hash_from_iter(KEYS.map(|(key, attribute)| (ruby().sym_new(key), sprite.get(attribute)))))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> std::result::Result<(), magnus::Error> {
    let class = dxruby.define_class("Sprite", ruby.class_object())?;
    class.define_alloc_func::<Sprite>();
    define_accessors(class);
    class.funcall::<_, _, Value>("remove_method", ("center_x", "center_y"))?;
    methods!(class,
        "initialize" 0..=usize::MAX => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "center_x" 0..=0 => |call| centre(call, Attribute::CenterX, 0),
        "center_y" 0..=0 => |call| centre(call, Attribute::CenterY, 1),
        "param_hash" 0..=0 => param_hash,
        "vanish" 0..=0 => |call| call.receiver::<Sprite>().map(|sprite| sprite.vanished.set(true)).map(|()| call.this),
        "vanished?" 0..=0 => |call| Native::Vanished.answer(call),
        "update" 0..=0 => |call| Native::Update.answer(call),
        "draw" 0..=0 => |call| Native::Draw.answer(call),
    );
    checking::init(class)?;
    lists::init(class)
}
