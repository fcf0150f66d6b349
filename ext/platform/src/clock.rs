use std::time::{Duration, Instant};

const DEFAULT_FPS: u32 = 60;
const SECOND: Duration = Duration::from_secs(1);

/// What a program can ask about time.
#[derive(Clone, Copy)]
pub struct Readings {
    /// As it was at the end of the last frame.
    pub running_milliseconds: f64,
    pub real_fps: u32,
    /// The percentage of the last frame spent before its wait; `None` without a rate.
    pub load: Option<f64>,
}

/// Decides when each frame ends. It is told the time and never sleeps itself.
pub struct FrameClock {
    /// 0 is as fast as possible.
    pub fps: u32,
    pub frameskip: bool,
    /// Given in place of the measured readings. Meanwhile no frame is skipped, so that a run can be repeated.
    pub imposed: Option<Readings>,
    started: Instant,
    /// When the last frame was due, or ended if it was late.
    last_deadline: Instant,
    /// Whether the last frame was late and skipped, and whether its draws are still to be dropped.
    skipping: bool,
    skip_pending: bool,
    work: Duration,
    second_start: Instant,
    drawn_this_second: u32,
    drawn_last_second: u32,
    running_time: Duration,
}

impl FrameClock {
    pub fn new(now: Instant) -> Self {
        Self {
            fps: DEFAULT_FPS,
            frameskip: false,
            imposed: None,
            started: now,
            last_deadline: now,
            skipping: false,
            skip_pending: false,
            work: Duration::ZERO,
            second_start: now,
            drawn_this_second: 0,
            drawn_last_second: 0,
            running_time: Duration::ZERO,
        }
    }

    pub fn restart(&mut self, now: Instant) {
        *self = Self { fps: self.fps, frameskip: self.frameskip, imposed: self.imposed, ..Self::new(now) };
    }

    /// Ends the frame's work, and returns the time to wait until.
    pub fn next_deadline(&mut self, now: Instant) -> Instant {
        let due = self.period().map(|period| self.last_deadline + period);
        self.work = now.saturating_duration_since(self.last_deadline);
        self.skipping = self.frameskip && self.imposed.is_none() && !self.skipping && due.is_some_and(|due| now > due);
        self.skip_pending = self.skipping;
        self.last_deadline = due.filter(|&due| due >= now || self.skipping).unwrap_or(now);
        let into_second = self.last_deadline.saturating_duration_since(self.second_start);
        // Half a frame of slack keeps the rounded period from putting a 61st frame in the second.
        if into_second > SECOND + self.period().unwrap_or_default() / 2 {
            self.drawn_last_second = if into_second < 2 * SECOND { self.drawn_this_second } else { 0 };
            (self.second_start, self.drawn_this_second) =
                (self.second_start + Duration::from_secs(into_second.as_secs()), 0);
        }
        self.drawn_this_second += u32::from(!self.skipping);
        self.last_deadline
    }

    /// Whether this frame's draws are to be dropped, to catch up.
    pub fn take_skip(&mut self) -> bool {
        std::mem::take(&mut self.skip_pending)
    }

    pub fn end_frame(&mut self, now: Instant) {
        self.running_time = now - self.started;
    }

    pub fn readings(&self) -> Readings {
        self.imposed.unwrap_or_else(|| self.measured())
    }

    pub fn measured(&self) -> Readings {
        Readings {
            running_milliseconds: self.running_time.as_secs_f64() * 1000.0,
            real_fps: self.drawn_last_second,
            load: self.period().map(|period| 100.0 * self.work.div_duration_f64(period)),
        }
    }

    /// How much game time a frame stands for, also without a rate.
    pub fn nominal_seconds(&self) -> f64 {
        1.0 / f64::from(if self.fps == 0 { DEFAULT_FPS } else { self.fps })
    }

    fn period(&self) -> Option<Duration> {
        SECOND.checked_div(self.fps).map(|period| period.max(Duration::from_nanos(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds at which frames of the given work end at 50 fps, negative for a skipped one.
    fn ends(frameskip: bool, work: &[u64]) -> (Vec<i64>, FrameClock) {
        let start = Instant::now();
        let (mut clock, mut now) = (FrameClock { fps: 50, frameskip, ..FrameClock::new(start) }, start);
        let end = |&work: &u64| {
            now += Duration::from_millis(work);
            now = now.max(clock.next_deadline(now));
            (now - start).as_millis() as i64 * if clock.take_skip() { -1 } else { 1 }
        };
        (work.iter().map(end).collect(), clock)
    }

    #[test]
    fn a_late_frame_restarts_the_schedule() {
        assert_eq!(ends(false, &[5, 15, 30, 5]).0, [20, 40, 70, 90]);
    }

    #[test]
    fn frameskip_keeps_the_schedule_but_never_drops_two_in_a_row() {
        assert_eq!(ends(true, &[5, 30, 5, 30, 30, 5]).0, [20, -50, 60, -90, 120, 140]);
    }

    #[test]
    fn reports_the_last_whole_second_and_the_load() {
        assert_eq!(ends(false, &[5; 50]).1.measured().real_fps, 0);
        for frames in [51, 100, 101, 777] {
            let (_, clock) = ends(false, &vec![5; frames]);
            assert_eq!((clock.measured().real_fps, clock.measured().load), (50, Some(25.0)));
        }
        assert_eq!(ends(false, &[40; 60]).1.measured().real_fps, 25);
    }
}
