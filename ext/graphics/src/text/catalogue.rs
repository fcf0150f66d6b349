//! Finding a face by its name, or by a grapheme that it must have.
//!
//! Any thread may ask. The lock is never held while a file is read or the system is scanned, so two threads may do the
//! same work, and the first to finish is the one whose result is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use fork::Lock;

use super::Effort;
use super::face::{Cut, Face, FaceRef, font_file, same_name};
use super::system::{Candidates, Location, Names};
use super::unicode::{is_emoji, is_invisible, script_of};
use crate::{Error, Result, Work};

/// A font that ships with the gem.
struct Bundled {
    file: &'static str,
    names: [&'static str; 2],
    /// The Windows faces whose widths it has.
    stands_in_for: &'static [&'static str],
}

const PROPORTIONAL: Bundled =
    Bundled { file: "ume-pgo4.ttf", names: ["Ume P Gothic", "梅Pゴシック"], stands_in_for: &[] };
const FIXED: Bundled = Bundled {
    file: "ume-tgo4.ttf",
    names: ["Ume Gothic", "梅ゴシック"],
    stands_in_for: &["MS Gothic", "ＭＳ ゴシック", "MS Mincho", "ＭＳ 明朝"],
};
const DEFAULT_NAME: &str = "MS PGothic";

/// A disk may take any time, so reading one must be work that can be given up.
const READING: Work = Work(Work::LONG.0 + 1);
const PER_CANDIDATE: Work = Work(500);

pub struct Catalogue {
    bundled: PathBuf,
    known: Lock<Known>,
}

#[derive(Default)]
struct Known {
    /// The faces of each file that the program has given.
    given: Vec<Arc<[FaceRef]>>,
    installed: Arc<[FaceRef]>,
    /// `None` for one that cannot be used.
    on_disk: HashMap<Location, Option<FaceRef>>,
    /// Variable faces at the weights that have been asked for.
    weighted: HashMap<(FaceRef, u16), FaceRef>,
    /// Scanned when a name or a character first needs it.
    system_names: Option<Arc<Names>>,
    /// Scanned when a character first needs it.
    system_candidates: Option<Arc<Candidates>>,
}

/// Whether a face that `has` certain characters can draw `grapheme`, in parts or composed.
pub fn covers(grapheme: &str, has: impl Fn(char) -> bool) -> bool {
    let visible = || grapheme.chars().filter(|&character| !is_invisible(character));
    let composed = || {
        let mut parts = visible().map(u32::from);
        let first = parts.next()?;
        char::from_u32(parts.try_fold(first, harfrust::unicode::compose)?)
    };
    visible().all(&has) || composed().is_some_and(has)
}

/// The one of `faces` that is nearest to a style.
fn nearest(faces: impl Iterator<Item = FaceRef>, wanted: Cut) -> Option<FaceRef> {
    faces.min_by_key(|face| wanted.distance_to(&face.weights, face.cut.italic))
}

impl Catalogue {
    pub fn new(bundled: PathBuf) -> Self {
        Self { bundled, known: Lock::default() }
    }

    /// The faces in a font file. A file that is given again is kept once.
    pub fn take_in(&self, bytes: Vec<u8>) -> Result<Arc<[FaceRef]>> {
        let given = self.known.lock().given.clone();
        if let Some(faces) = given.into_iter().find(|faces| faces[0].file[..] == bytes[..]) {
            return Ok(faces);
        }
        let faces: Arc<[FaceRef]> = Face::all_in(&font_file(bytes))?.into_iter().map(FaceRef::keep).collect();
        self.known.lock().given.push(faces.clone());
        Ok(faces)
    }

    /// Lets `faces` be found by name, and serve as fallbacks. False if they already were.
    pub fn install(&self, faces: &[FaceRef]) -> bool {
        let mut known = self.known.lock();
        let is_new = !known.installed.contains(&faces[0]);
        if is_new {
            known.installed = [&known.installed, faces].concat().into();
        }
        is_new
    }

    /// The one of a file's faces that is nearest to a style.
    pub fn choose(&self, faces: &[FaceRef], wanted: Cut) -> FaceRef {
        self.at_weight(nearest(faces.iter().copied(), wanted).expect("a file has a face"), wanted)
    }

    /// An empty or unknown name gives the default face.
    pub fn find(&self, name: &str, wanted: Cut, effort: &mut Effort) -> Result<FaceRef> {
        let is_among = |names: &[&str]| names.iter().any(|known| same_name(known, name));
        let installed = self.known.lock().installed.clone();
        if let Some(face) = nearest(installed.iter().copied().filter(|face| face.name_like(name).is_some()), wanted) {
            return Ok(self.at_weight(face, wanted));
        }
        if let Some(bundled) = [&PROPORTIONAL, &FIXED].into_iter().find(|bundled| is_among(&bundled.names)) {
            return self.bundled(bundled, effort);
        }
        if !name.is_empty() {
            effort.spend(Work::SMALL)?;
            if let Some(location) = self.system_names(effort)?.find(name, wanted)
                && let Some(face) = self.on_disk(&location, effort)?
            {
                return Ok(self.at_weight(face, wanted));
            }
        }
        if is_among(FIXED.stands_in_for) { self.bundled(&FIXED, effort) } else { self.default_face(effort) }
    }

    pub fn family_names(&self, effort: &mut Effort) -> Result<Vec<String>> {
        let system = self.system_names(effort)?;
        let bundled = [&PROPORTIONAL, &FIXED].into_iter().flat_map(|bundled| bundled.names.map(String::from));
        let installed = self.known.lock().installed.clone();
        Ok(bundled.chain(installed.iter().map(|face| face.family.clone())).chain(system.families()).collect())
    }

    /// A face that has `grapheme`: an installed one, the default one, or one of the system's, in that order.
    /// For an emoji, one in colour comes first.
    pub fn fallback(&self, grapheme: &str, wanted: Cut, effort: &mut Effort) -> Result<Option<FaceRef>> {
        let in_color = is_emoji(grapheme);
        let installed = self.known.lock().installed.clone();
        let fits = |face: &FaceRef| covers(grapheme, |character| face.has(character));
        let among_installed = |has_color| {
            nearest(installed.iter().copied().filter(|face| face.has_color == has_color).filter(fits), wanted)
        };
        let mut found = among_installed(in_color).or_else(|| among_installed(!in_color));
        if found.is_none() {
            found = self.on_disk(&self.location_of(&PROPORTIONAL), effort)?.filter(fits);
        }
        // An installed font of plain emoji was installed to be used.
        let serves = |face: FaceRef| !in_color || face.has_color || !face.has('A');
        if !found.is_some_and(serves) {
            let of_system = self.system_fallback(grapheme, in_color, wanted, effort)?;
            found = of_system.filter(|face| face.has_color).or(found).or(of_system);
        }
        Ok(found.map(|face| self.at_weight(face, wanted)))
    }

    fn system_fallback(
        &self,
        grapheme: &str,
        in_color: bool,
        wanted: Cut,
        effort: &mut Effort,
    ) -> Result<Option<FaceRef>> {
        let Some(first) = grapheme.chars().next() else { return Ok(None) };
        let candidates = self.system_candidates(effort)?;
        effort.spend(PER_CANDIDATE * candidates.len() as u64)?;
        let ranked = candidates.ranked(
            |face| covers(grapheme, |character| face.has(character)),
            script_of(first),
            in_color,
            wanted,
        );
        for candidate in ranked {
            if let Some(face) = self.on_disk(&candidate.location, effort)? {
                return Ok(Some(face));
            }
        }
        Ok(None)
    }

    fn at_weight(&self, face: FaceRef, wanted: Cut) -> FaceRef {
        if !face.is_variable() {
            return face;
        }
        let weight = wanted.weight.clamp(*face.weights.start(), *face.weights.end());
        *self.known.lock().weighted.entry((face, weight)).or_insert_with(|| FaceRef::keep(face.at_weight(weight)))
    }

    /// The real thing where Windows keeps it, which needs no scan.
    fn default_face(&self, effort: &mut Effort) -> Result<FaceRef> {
        if let Some(windows) = std::env::var_os("WINDIR") {
            for index in 0..3 {
                let face = self.on_disk(&(Path::new(&windows).join("Fonts/msgothic.ttc"), index), effort)?;
                if let Some(face) = face.filter(|face| face.name_like(DEFAULT_NAME).is_some()) {
                    return Ok(face);
                }
            }
        }
        self.bundled(&PROPORTIONAL, effort)
    }

    fn system_names(&self, effort: &mut Effort) -> Result<Arc<Names>> {
        if let Some(names) = &self.known.lock().system_names {
            return Ok(names.clone());
        }
        effort.spend(READING)?;
        let names = Arc::new(Names::scan());
        Ok(self.known.lock().system_names.get_or_insert(names).clone())
    }

    fn system_candidates(&self, effort: &mut Effort) -> Result<Arc<Candidates>> {
        if let Some(candidates) = &self.known.lock().system_candidates {
            return Ok(candidates.clone());
        }
        effort.spend(READING)?;
        let candidates = Arc::new(Candidates::scan(&*self.system_names(effort)?));
        Ok(self.known.lock().system_candidates.get_or_insert(candidates).clone())
    }

    fn location_of(&self, bundled: &Bundled) -> Location {
        (self.bundled.join(bundled.file), 0)
    }

    fn bundled(&self, bundled: &Bundled, effort: &mut Effort) -> Result<FaceRef> {
        let location = self.location_of(bundled);
        let face = self.on_disk(&location, effort)?;
        face.ok_or_else(|| Error::Font(format!("cannot load {}: it is missing or damaged", location.0.display())))
    }

    /// `None` if the file is gone, or is no font that can be used.
    fn on_disk(&self, location: &Location, effort: &mut Effort) -> Result<Option<FaceRef>> {
        let (path, index) = location;
        let known = self.known.lock();
        if let Some(&face) = known.on_disk.get(location) {
            return Ok(face);
        }
        let sibling = known.on_disk.iter().find_map(|((other, _), face)| face.filter(|_| other == path));
        drop(known);

        effort.spend(READING)?;
        let file = match sibling {
            Some(sibling) => Some(sibling.file.clone()),
            None => match std::fs::read(path) {
                Ok(bytes) => Some(font_file(bytes)),
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => None,
                // Too many open files, say, which may pass.
                Err(_) => return Ok(None),
            },
        };
        let face = file.and_then(|file| Face::new(file, *index).ok());
        Ok(*self.known.lock().on_disk.entry(location.clone()).or_insert_with(|| face.map(FaceRef::keep)))
    }
}
