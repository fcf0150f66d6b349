/// `0xAARRGGBB`: in memory, the byte order of both `Bgra8Unorm` and window buffers.
/// Its colour is plain, not multiplied by alpha, except among the pixels of a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Color(pub u32);

impl Color {
    pub const CLEAR: Self = Self(0);
    pub const BLACK: Self = Self(0xff00_0000);
    pub const WHITE: Self = Self(0xffff_ffff);
    pub(crate) const RGB_BITS: u32 = 0x00ff_ffff;

    #[inline]
    pub const fn from_argb(channels: [u8; 4]) -> Self {
        Self(u32::from_be_bytes(channels))
    }

    /// From any colour that CSS has, such as `#f80`, `teal` or `rgb(0 0 0 / 50%)`.
    pub fn from_css(text: &str) -> Option<Self> {
        let color::Rgba8 { r, g, b, a } = color::parse_color(text).ok()?.to_alpha_color::<color::Srgb>().to_rgba8();
        Some(Self::from_argb([a, r, g, b]))
    }

    #[inline]
    pub const fn argb(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }

    #[inline]
    pub const fn alpha(self) -> u8 {
        (self.0 >> 24) as u8
    }

    #[inline]
    pub const fn rgb(self) -> u32 {
        self.0 & Self::RGB_BITS
    }

    #[inline]
    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self(self.rgb() | (alpha as u32) << 24)
    }

    /// With red, green and blue multiplied by alpha, as a target stores them.
    #[inline]
    pub(crate) fn premultiplied(self) -> Self {
        let [alpha, red, green, blue] = self.argb();
        let weighted = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
        Self::from_argb([alpha, weighted(red), weighted(green), weighted(blue)])
    }
}
