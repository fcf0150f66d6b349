//! `DXRuby::Sprite`: its attributes, and drawing it.

mod checking;
mod dispatch;
mod lists;
mod overrides;
mod volumes;

use std::cell::Cell;

use glam::{Vec2, vec2};
use graphics::Paint;
use graphics::Size;
use graphics::canvas::{Placement, Rounding, truncated};
use magnus::rb_sys::AsRawValue;
use magnus::{Class, DataTypeFunctions, IntoValue, Module, RHash, RModule, Ruby, TypedData, Value, gc};
use memory::{Category, Charge, Place};

use crate::render_target::{Appearance, ImageOrTarget, RenderTarget};
use crate::ruby::{Error, FromArg, Held, Receiver, Result, make, methods, raw, ruby, special_blend};
use crate::window;
pub use checking::Callback;

/// Each entry is a variant of `Attribute`, and the names of its reader and its writer.
macro_rules! attributes {
    ($($variant:ident $reader:literal $writer:literal),* $(,)?) => {
        #[derive(Clone, Copy)]
        pub enum Attribute { $($variant),* }
        const NAMES: &[&str] = &[$($reader),*];

        fn define_accessors(class: magnus::RClass) -> Result<()> {
            methods!(class, $(
                $reader() => |sprite: Held<Sprite>| sprite.answer(Attribute::$variant),
                $writer(value) => |sprite: Held<Sprite>, value| sprite.assign(Attribute::$variant, value),
            )*)
        }
    };
}

attributes! {
    X "x" "x=", Y "y" "y=", Image "image" "image=", Angle "angle" "angle=",
    ScaleX "scale_x" "scale_x=", ScaleY "scale_y" "scale_y=", OffsetSync "offset_sync" "offset_sync=",
    Collision "collision" "collision=", CollisionEnable "collision_enable" "collision_enable=",
    CollisionSync "collision_sync" "collision_sync=", CenterX "center_x" "center_x=", CenterY "center_y" "center_y=",
    Z "z" "z=", Alpha "alpha" "alpha=", Blend "blend" "blend=", Shader "shader" "shader=", Target "target" "target=",
    Visible "visible" "visible=", Tint "tint" "tint=", Flash "flash" "flash=",
}

/// Write-barrier protected, so that old sprites cost a minor GC nothing. Only `store` stores a value.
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

impl Held<Sprite> {
    /// What the writer does. A wrong blend is pointed out here, where its name is written, and not at each draw.
    #[inline(always)]
    fn assign(&self, attribute: Attribute, value: Value) -> Result<Value> {
        if let Attribute::Blend = attribute {
            graphics::Blend::from_arg(value, "blend")?;
        }
        Ok(self.set(attribute, value))
    }

    /// Gives `value` back.
    #[inline(always)]
    pub fn set(&self, attribute: Attribute, value: Value) -> Value {
        self.store(attribute as usize, value);
        value
    }

    #[inline(always)]
    fn store(&self, index: usize, value: Value) {
        self.attributes[index].set(value);
        if !rb_sys::SPECIAL_CONST_P(value.as_raw()) {
            // SAFETY: both are live objects.
            unsafe { rb_sys::rb_gc_writebarrier(self.value().as_raw(), value.as_raw()) };
        }
    }
}

impl Sprite {
    #[inline(always)]
    fn get(&self, attribute: Attribute) -> Value {
        self.attributes[attribute as usize].get()
    }

    /// What the reader gives. A centre that was not assigned is half the image.
    #[inline(always)]
    fn answer(&self, attribute: Attribute) -> Result<Value> {
        let value = self.get(attribute);
        let axis = match attribute {
            Attribute::CenterX => 0,
            Attribute::CenterY => 1,
            _ => return Ok(value),
        };
        if !raw::is_nil(value) || raw::is_nil(self.get(Attribute::Image)) {
            return Ok(value);
        }
        make::value(self.image_size()?.as_vec2()[axis] / 2.0)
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
        self.read::<ImageOrTarget>(Attribute::Image)?.size()
    }

    /// `None` stands for the screen.
    #[inline(always)]
    fn target(&self) -> Result<Option<Held<RenderTarget>>> {
        let target = self.get(Attribute::Target);
        match raw::data(target) {
            Some(target) => Ok(Some(target)),
            None if raw::is_nil(target) || window::is_window(target) => Ok(None),
            None => Err(Error::wrong_type("target", "nil, Window or a RenderTarget", target)),
        }
    }

    fn draw(&self) -> Result<()> {
        use Attribute::*;
        if self.vanished.get() || !self.read::<bool>(Visible)? || raw::is_nil(self.get(Image)) {
            return Ok(());
        }
        self.draw_quickly().map_or_else(|| self.draw_in_general(), Ok)
    }

    /// For a sprite that has no more than a place and an alpha. `None` if nothing was reserved.
    #[inline(always)]
    fn draw_quickly(&self) -> Option<()> {
        use Attribute::*;
        let is = |attribute, number| raw::same(self.get(attribute), raw::small_integer(number));
        let is_unset = |attribute| raw::is_nil(self.get(attribute));
        let is_upright = is(ScaleX, 1) && is(ScaleY, 1) && is(Angle, 0) && !raw::is_truthy(self.get(OffsetSync));
        let is_plain = [CenterX, CenterY, Tint, Flash, Shader, Blend].into_iter().all(is_unset);
        let target = raw::data::<RenderTarget>(self.get(Target));
        if !(is_upright && is_plain && (target.is_some() || is_unset(Target))) {
            return None;
        }
        let position = vec2(raw::immediate_number(self.get(X))? as f32, raw::immediate_number(self.get(Y))? as f32);
        let paint = Paint::new(raw::immediate_int(self.get(Alpha))? as u8, graphics::Blend::Alpha);
        RenderTarget::draw_again(target.as_deref(), truncated(position), self.get(Image), self.get(Z), paint)
    }

    #[inline(never)]
    fn draw_in_general(&self) -> Result<()> {
        use Attribute::*;
        let position = glam::dvec2(self.read(X)?, self.read(Y)?);
        let (scale, degrees) = self.scale_and_degrees()?;
        let centre = [self.read(CenterX)?, self.read(CenterY)?];
        let offset_sync = self.read(OffsetSync)?;
        let placement = Placement { rounding: Rounding::BeforeOrigin, scale, degrees, centre, offset_sync };
        let appearance = Appearance {
            tint: self.read(Tint)?,
            flash: self.read(Flash)?,
            shader: self.read(Shader)?,
            ..Appearance::new(self.read(Alpha)?, special_blend(self.get(Blend)).unwrap_or_default(), self.read(Z)?)
        };
        let picture = self.read(Image)?;
        let target = self.target()?;
        let target = target.as_deref().unwrap_or_else(|| RenderTarget::screen());
        target.prepare_to_draw()?;
        target.draw(position, &picture, &placement, &appearance)
    }
}

/// Subclasses pass on all their own arguments with a bare `super`, so any further ones are ignored.
fn initialize(sprite: Held<Sprite>, x: Option<Value>, y: Option<Value>, image: Value, _: &[Value]) -> Result<()> {
    let zero = raw::small_integer(0);
    sprite.set(Attribute::X, x.unwrap_or(zero));
    sprite.set(Attribute::Y, y.unwrap_or(zero));
    sprite.set(Attribute::Image, image);
    Ok(())
}

fn initialize_copy(sprite: Held<Sprite>, original: Held<Sprite>) -> Result<Value> {
    for (index, value) in original.attributes.iter().enumerate() {
        sprite.store(index, value.get());
    }
    sprite.vanished.set(original.vanished.get());
    Ok(sprite.value())
}

fn param_hash(sprite: Held<Sprite>) -> Result<RHash> {
    use Attribute::*;
    #[rustfmt::skip]
    const KEYS: [(&str, Attribute); 10] = [
        ("angle", Angle), ("alpha", Alpha), ("z", Z), ("scalex", ScaleX), ("scaley", ScaleY), ("centerx", CenterX),
        ("centery", CenterY), ("shader", Shader), ("blend", Blend), ("offset_sync", OffsetSync),
    ];
    let own_keys = [("tint", Tint), ("flash", Flash)].into_iter().filter(|&(_, own)| !raw::is_nil(sprite.get(own)));
    make::hash(KEYS.into_iter().chain(own_keys).map(|(key, attribute)| (key, sprite.get(attribute))))
}

fn vanish(sprite: Held<Sprite>) -> Result<Value> {
    sprite.vanished.set(true);
    Ok(sprite.value())
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Sprite", ruby.class_object())?;
    class.define_alloc_func::<Sprite>();
    define_accessors(class)?;
    methods!(class,
        "initialize"([x, y, image] *others) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "param_hash"() => param_hash,
        "vanish"() => vanish,
    )?;
    overrides::init()?;
    dispatch::init(class)?;
    checking::init(class)?;
    lists::init(class)
}
