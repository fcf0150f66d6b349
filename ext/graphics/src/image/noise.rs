//! Ken Perlin's improved noise (2002), with a period on each axis.

use crate::{Error, Result};

/// The permutation that Perlin published with the algorithm.
#[rustfmt::skip]
const PERMUTATION: [u8; 256] = [
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69, 142, 8, 99, 37, 240,
    21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32, 57, 177, 33, 88,
    237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175, 74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83,
    111, 229, 122, 60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25, 63, 161, 1, 216,
    80, 73, 209, 76, 132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186,
    3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206, 59, 227, 47, 16, 58, 17,
    182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9, 129,
    22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104, 218, 246, 97, 228, 251, 34, 242, 193, 238,
    210, 144, 12, 191, 179, 162, 241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157, 184,
    84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114, 67, 29, 24, 72, 243, 141, 128, 195,
    78, 66, 215, 61, 156, 180,
];

#[rustfmt::skip]
const GRADIENTS: [[f64; 3]; 16] = [
    [1., 1., 0.], [-1., 1., 0.], [1., -1., 0.], [-1., -1., 0.], [1., 0., 1.], [-1., 0., 1.], [1., 0., -1.], [-1., 0., -1.],
    [0., 1., 1.], [0., -1., 1.], [0., 1., -1.], [0., -1., -1.], [1., 1., 0.], [0., -1., 1.], [-1., 1., 0.], [0., -1., -1.],
];

pub struct Noise {
    table: [u8; 256],
}

impl Noise {
    pub const STANDARD: Self = Self { table: PERMUTATION };

    pub fn seeded(seed: i32) -> Self {
        let mut table = [0; 256];
        fastrand::Rng::with_seed(seed as u64).fill(&mut table);
        Self { table }
    }

    /// The weighted mean of the noise at each `(frequency, weight)`, from 0 to 1.
    pub fn mean(
        &self,
        point: [f64; 3],
        periods: [i32; 3],
        layers: impl IntoIterator<Item = (f64, f64)>,
    ) -> Result<f64> {
        for period in periods {
            Error::unless_within("a noise period", period.into(), 1, i32::MAX.into())?;
        }
        let (mut sum, mut weights) = (0.0, 0.0);
        for (frequency, weight) in layers {
            sum += (self.at(point.map(|axis| axis * frequency), periods) + 1.0) / 2.0 * weight;
            weights += weight;
        }
        Ok(sum / weights)
    }

    fn at(&self, point: [f64; 3], periods: [i32; 3]) -> f64 {
        let [(xs, x), (ys, y), (zs, z)] = [0, 1, 2].map(|axis| {
            let (floor, period) = (point[axis].floor(), i64::from(periods[axis]));
            let cell = (floor as i64).rem_euclid(period);
            ([cell as u8, if cell + 1 == period { 0 } else { (cell + 1) as u8 }], point[axis] - floor)
        });
        let mix = |hash: u8, cell: u8| self.table[usize::from(hash.wrapping_add(cell))];
        let corner = |i: usize, j: usize, k: usize| {
            let [gx, gy, gz] = GRADIENTS[usize::from(mix(mix(mix(0, xs[i]), ys[j]), zs[k]) & 15)];
            gx * (x - i as f64) + gy * (y - j as f64) + gz * (z - k as f64)
        };
        let ease = |t: f64, from: f64, to: f64| from + t * t * t * (t * (t * 6.0 - 15.0) + 10.0) * (to - from);
        let along_x = |j, k| ease(x, corner(0, j, k), corner(1, j, k));
        let along_y = |k| ease(y, along_x(0, k), along_x(1, k));
        ease(z, along_y(0), along_y(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_a_permutation() {
        let mut sorted = PERMUTATION;
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(0..=255));
    }
}
