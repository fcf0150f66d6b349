//! Finding a face by its name, or by a character that it must have.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use swash::FontRef;

use super::face::{Face, font_file, has_outlines, names_of, same_name};
use crate::{Error, Result};

pub type FaceId = u32;
/// A weight, and whether it is italic.
type Cut = (u16, bool);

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
/// Stops a program that makes up names from filling the table of answers.
const MAX_REMEMBERED_NAMES: usize = 4096;

/// A clone shares the font files and what is known of the system's fonts.
#[derive(Clone)]
pub struct Catalogue {
    bundled: PathBuf,
    faces: Vec<Face>,
    installed: Vec<FaceId>,
    by_file: HashMap<(PathBuf, u32), FaceId>,
    by_name: HashMap<String, Vec<(Cut, FaceId)>>,
    /// Scanned when a name or a character first needs it.
    system: Arc<OnceLock<fontdb::Database>>,
    /// The system face to fall back on for each character.
    coverage: Arc<OnceLock<HashMap<u32, fontdb::ID>>>,
}

/// Orders faces by how far they are from the style asked for.
fn distance(face: Cut, wanted: Cut) -> (bool, u16) {
    (face.1 != wanted.1, face.0.abs_diff(wanted.0.min(700)))
}

fn system_distance(face: &fontdb::FaceInfo, wanted: Cut) -> impl Ord + use<> {
    let style = (face.weight.0, face.style != fontdb::Style::Normal);
    (face.stretch != fontdb::Stretch::Normal, distance(style, wanted), face.post_script_name.clone())
}

impl Catalogue {
    pub fn new(bundled: PathBuf) -> Self {
        Self {
            bundled,
            faces: Vec::new(),
            installed: Vec::new(),
            by_file: HashMap::default(),
            by_name: HashMap::default(),
            system: Arc::default(),
            coverage: Arc::default(),
        }
    }

    pub fn face(&self, id: FaceId) -> &Face {
        &self.faces[id as usize]
    }

    pub fn install(&mut self, file: &[u8]) -> Result<Vec<String>> {
        let known = self.installed.iter().any(|&id| self.face(id).file[..] == *file);
        let mut families = Vec::new();
        for face in Face::all_in(font_file(file))? {
            if !families.contains(&face.family) {
                families.push(face.family.clone());
            }
            if !known {
                self.installed.push(self.faces.len() as FaceId);
                self.faces.push(face);
                self.by_name.clear();
            }
        }
        Ok(families)
    }

    pub fn family_names(&self) -> Vec<String> {
        let bundled = [&PROPORTIONAL, &FIXED].into_iter().flat_map(|bundled| bundled.names.map(String::from));
        let installed = self.installed.iter().map(|&id| self.face(id).family.clone());
        let system = self.system().faces().flat_map(|face| face.families.iter().map(|(name, _)| name.clone()));
        bundled.chain(installed).chain(system).collect()
    }

    /// An empty or unknown name gives the default face.
    pub fn find(&mut self, name: &str, weight: u16, italic: bool) -> Result<FaceId> {
        let wanted = (weight, italic);
        if let Some(&(_, id)) =
            self.by_name.get(name).and_then(|answers| answers.iter().find(|answer| answer.0 == wanted))
        {
            return Ok(id);
        }
        let id = self.search(name, wanted)?;
        if self.by_name.len() >= MAX_REMEMBERED_NAMES {
            self.by_name.clear();
        }
        self.by_name.entry(name.into()).or_default().push((wanted, id));
        Ok(id)
    }

    /// A face that has the character: the default one, else one of the system's.
    pub fn fallback(&mut self, character: char) -> Option<FaceId> {
        let has = |face: &Face| face.font().charmap().map(character) != 0;
        if let Some(id) = self.load_bundled(&PROPORTIONAL).ok().filter(|&id| has(self.face(id))) {
            return Some(id);
        }
        let id = *self.coverage.get_or_init(|| coverage_of(self.system())).get(&character.into())?;
        self.load_system(id)
    }

    fn search(&mut self, name: &str, wanted: Cut) -> Result<FaceId> {
        let is_among = |names: &[&str]| names.iter().any(|known| same_name(known, name));
        let installed = self.installed.iter().copied().filter(|&id| self.face(id).name_like(name).is_some());
        if let Some(id) = installed.min_by_key(|&id| distance((self.face(id).weight, self.face(id).italic), wanted)) {
            return Ok(id);
        }
        if let Some(bundled) = [&PROPORTIONAL, &FIXED].into_iter().find(|bundled| is_among(&bundled.names)) {
            return self.load_bundled(bundled);
        }
        if let Some(id) = (!name.is_empty()).then(|| self.search_system(name, wanted)).flatten() {
            return Ok(id);
        }
        if is_among(FIXED.stands_in_for) { self.load_bundled(&FIXED) } else { self.default_face() }
    }

    fn search_system(&mut self, name: &str, wanted: Cut) -> Option<FaceId> {
        let (system, lowercase) = (self.system(), name.to_lowercase());
        let matches = |face: &&fontdb::FaceInfo| {
            let mut families = face.families.iter().map(|(family, _)| family.to_lowercase());
            // fontdb knows only the typographic family: "Arial Black" is one of the names of a face of "Arial".
            let has_name = |file: &[u8], index: u32| {
                FontRef::from_index(file, index as usize)
                    .is_some_and(|font| names_of(font).iter().any(|known| same_name(known, name)))
            };
            families.any(|family| {
                family == lowercase
                    || (lowercase.starts_with(&family) && system.with_face_data(face.id, has_name) == Some(true))
            })
        };
        let id = system.faces().filter(matches).min_by_key(|face| system_distance(face, wanted))?.id;
        self.load_system(id)
    }

    /// The real thing where Windows keeps it, which needs no scan.
    fn default_face(&mut self) -> Result<FaceId> {
        let collection = std::env::var_os("WINDIR").map(|windows| Path::new(&windows).join("Fonts/msgothic.ttc"));
        let real = collection.and_then(|path| {
            (0..3).find_map(|index| {
                self.load(&path, index).ok().filter(|&id| self.face(id).name_like(DEFAULT_NAME).is_some())
            })
        });
        real.map_or_else(|| self.load_bundled(&PROPORTIONAL), Ok)
    }

    fn system(&self) -> &fontdb::Database {
        self.system.get_or_init(|| {
            let mut system = fontdb::Database::new();
            system.load_system_fonts();
            system
        })
    }

    fn load_system(&mut self, id: fontdb::ID) -> Option<FaceId> {
        let (fontdb::Source::File(path), index) = self.system().face_source(id)? else { return None };
        self.load(&path, index).ok()
    }

    fn load_bundled(&mut self, bundled: &Bundled) -> Result<FaceId> {
        self.load(&self.bundled.join(bundled.file), 0)
    }

    fn load(&mut self, path: &Path, index: u32) -> Result<FaceId> {
        let key = (path.to_owned(), index);
        if let Some(&id) = self.by_file.get(&key) {
            return Ok(id);
        }
        let file = match self.by_file.iter().find(|((known, _), _)| known == path) {
            Some((_, &sibling)) => self.face(sibling).file.clone(),
            None => font_file(
                &std::fs::read(path)
                    .map_err(|cause| Error::Font(format!("cannot load {}: {cause}", path.display())))?,
            ),
        };
        let id = self.faces.len() as FaceId;
        self.faces.push(Face::new(file, index as usize)?);
        self.by_file.insert(key, id);
        Ok(id)
    }
}

/// Reads every face's character map once, so that a text of many missing characters costs no more than one.
fn coverage_of(system: &fontdb::Database) -> HashMap<u32, fontdb::ID> {
    let mut faces: Vec<_> = system.faces().collect();
    faces.sort_by_cached_key(|face| system_distance(face, (400, false)));
    let mut coverage = HashMap::default();
    for face in faces {
        system.with_face_data(face.id, |file, index| {
            if let Some(font) = FontRef::from_index(file, index as usize).filter(|&font| has_outlines(font)) {
                font.charmap().enumerate(|character, glyph| {
                    if glyph != 0 {
                        coverage.entry(character).or_insert(face.id);
                    }
                });
            }
        });
    }
    coverage
}
