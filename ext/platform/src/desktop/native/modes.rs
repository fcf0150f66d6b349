//! A monitor's modes in logical pixels, which are what a window's size is given in.

use winit::dpi::PhysicalSize;
use winit::monitor::MonitorHandle;
use winit::window::Window;

use super::sizing::whole_logical_pixels;
use crate::Mode;
use crate::desktop::NOMINAL_MODE;

/// The current mode of the window's monitor, and all that it offers.
pub fn around(window: &Window, is_shown: bool) -> (Mode, Vec<Mode>) {
    let Some(monitor) = monitor_of(window) else { return (NOMINAL_MODE, vec![NOMINAL_MODE]) };
    // Wayland rounds a monitor's density up, and tells a window its own only once it is shown.
    let density = if is_shown { window.scale_factor() } else { monitor.scale_factor() };
    let current = mode(monitor.size(), monitor.refresh_rate_millihertz().filter(|&rate| rate > 0).unwrap_or(60_000));
    let offered = monitor.video_modes().map(|video| mode(video.size(), video.refresh_rate_millihertz()));
    in_logical_pixels(current, offered, density)
}

fn monitor_of(window: &Window) -> Option<MonitorHandle> {
    window.current_monitor().or_else(|| window.primary_monitor()).or_else(|| window.available_monitors().next())
}

fn mode(size: PhysicalSize<u32>, millihertz: u32) -> Mode {
    [size.width, size.height, (millihertz + 500) / 1000]
}

/// Games look for the likes of 640x480 among the offered modes, so those are not divided. The ones that fit are kept.
fn in_logical_pixels(current: Mode, offered: impl IntoIterator<Item = Mode>, density: f64) -> (Mode, Vec<Mode>) {
    let [width, height] = whole_logical_pixels([current[0], current[1]], density);
    let current = [width, height, current[2]];
    let offered: Vec<Mode> = offered.into_iter().collect();
    let longest_side = |axis: usize| offered.iter().map(|mode| mode[axis]).max().unwrap_or(0);
    let [widest, tallest] = whole_logical_pixels([0, 1].map(longest_side), density);
    let mut modes: Vec<Mode> = offered.into_iter().filter(|mode| mode[0] <= widest && mode[1] <= tallest).collect();
    modes.push(current);
    modes.sort_unstable();
    modes.dedup();
    (current, modes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OFFERED: [Mode; 4] = [[1920, 1080, 60], [640, 480, 60], [1280, 720, 60], [1024, 768, 75]];

    #[test]
    fn a_dense_monitor_is_as_large_as_the_window_that_fills_it() {
        let modes = in_logical_pixels([1920, 1080, 60], OFFERED, 1.5);
        assert_eq!(modes, ([1280, 720, 60], vec![[640, 480, 60], [1280, 720, 60]]));
        assert_eq!(in_logical_pixels([2560, 1440, 144], [], 1.5), ([1706, 960, 144], vec![[1706, 960, 144]]));
    }

    #[test]
    fn an_ordinary_monitor_offers_all_that_it_has() {
        let (current, modes) = in_logical_pixels([1024, 768, 75], OFFERED, 1.0);
        assert_eq!(current, [1024, 768, 75]);
        assert_eq!(modes, [[640, 480, 60], [1024, 768, 75], [1280, 720, 60], [1920, 1080, 60]]);
    }
}
