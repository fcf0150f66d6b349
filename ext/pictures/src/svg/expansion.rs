//! How large an SVG becomes once its entities and references are replaced by what they name.
//!
//! The walk visits an element as often as the library may copy it, and stops when the budget is spent, so it takes
//! little time itself. It errs towards too much: a pattern or marker counts even where a later rule overrides it.

use foldhash::HashMap;
use graphics::{Error, Result};
use resvg::usvg::roxmltree::{Document, Node, NodeId, ParsingOptions};

use super::budget::{Budget, MAX_ELEMENTS, MEMORY_PER_BYTE};
use super::damaged;
use super::links::{Links, Target, links_of};

const MAX_NESTING: i64 = 256;

pub fn parse_within<'a>(budget: &mut Budget, text: &'a str) -> Result<Document<'a>> {
    let entity_bytes = most_entity_bytes(text);
    budget.spend(0, entity_bytes)?;
    let tags = text.bytes().filter(|&byte| byte == b'<').count();
    Error::unless_within("the number of tags in an SVG", tags as i64, 0, 2 * MAX_ELEMENTS)?;
    Error::unless_room("the SVG", MEMORY_PER_BYTE * (text.len() + entity_bytes))?;
    // Text between the tags counts as nodes too.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: 4 * MAX_ELEMENTS as u32, ..Default::default() };
    let xml = Document::parse_with_options(text, options).map_err(damaged)?;

    let mut walk = Walk { links: links_of(&xml, budget)?, budget, open: Vec::new() };
    walk.visit(xml.root_element(), &[], 1)?;
    Error::unless_room("the SVG", walk.budget.memory())?;
    Ok(xml)
}

/// As if every reference named the longest entity.
fn most_entity_bytes(text: &str) -> usize {
    /// `roxmltree` follows at most this many references inside one entity.
    const MAX_INNER_REFERENCES: usize = 255;
    let mut longest = 0;
    let mut copies = 1;
    let mut rest = text;
    while let Some((_, declaration)) = rest.split_once("<!ENTITY") {
        let Some(quote) = declaration.find(['"', '\'']) else { break };
        let Some((value, after)) = declaration[quote + 1..].split_once(&declaration[quote..=quote]) else { break };
        longest = longest.max(value.len());
        if value.contains('&') {
            copies = MAX_INNER_REFERENCES;
        }
        // A declaration in a comment could hide the start of a real one.
        if declaration[..=quote + value.len()].contains("<!ENTITY") {
            longest = text.len();
        }
        rest = after;
    }
    longest.saturating_mul(copies).saturating_mul(text.matches('&').count())
}

struct Walk<'b, 'a, 'x> {
    links: HashMap<NodeId, Links<'a, 'x>>,
    budget: &'b mut Budget,
    /// The elements being visited. The library cuts a reference to one of them.
    open: Vec<NodeId>,
}

impl<'a, 'x> Walk<'_, 'a, 'x> {
    /// `inherited` are the paints and markers that the element's parents name.
    fn visit(&mut self, element: Node<'a, 'x>, inherited: &[Target<'a, 'x>], times: usize) -> Result<()> {
        let links = &self.links[&element.id()];
        self.budget.spend(times, times.saturating_mul(links.bytes + links.targets.len() + inherited.len()))?;
        self.budget.spend_style_steps(links.style_steps)?;
        if self.open.contains(&element.id()) {
            return Ok(());
        }
        let (mut passed_on, own): (Vec<Target>, Vec<Target>) = links.targets.iter().partition(|it| is_inherited(it));
        passed_on.extend(inherited);
        self.open.push(element.id());
        Error::unless_within("the nesting of an SVG", self.open.len() as i64, 0, MAX_NESTING)?;

        for target in own {
            if element.has_tag_name("use") {
                self.visit(target.element, &passed_on, times)?;
            } else {
                self.visit_in_place(target.element, times)?;
            }
        }
        // A paint may take its content from another.
        if is_shape(element) || is_paint(element) {
            for target in &passed_on {
                let copies = if target.is_repeated { most_corners(element) } else { 1 };
                self.visit_in_place(target.element, times.saturating_mul(copies))?;
            }
        }
        for child in element.children().filter(Node::is_element) {
            self.visit(child, &passed_on, times)?;
        }
        self.open.pop();
        Ok(())
    }

    /// Visits a mask, a marker or the like, which inherits from where it is written and not from its user.
    fn visit_in_place(&mut self, element: Node<'a, 'x>, times: usize) -> Result<()> {
        if self.open.contains(&element.id()) {
            return Ok(());
        }
        let mut inherited = Vec::new();
        for links in element.ancestors().skip(1).filter_map(|parent| self.links.get(&parent.id())) {
            self.budget.spend_style_steps(1 + links.targets.len())?;
            inherited.extend(links.targets.iter().filter(|target| is_inherited(target)));
        }
        self.visit(element, &inherited, times)
    }
}

fn is_inherited(target: &Target) -> bool {
    is_paint(target.element) || target.element.has_tag_name("marker")
}

fn is_paint(element: Node) -> bool {
    matches!(element.tag_name().name(), "pattern" | "linearGradient" | "radialGradient")
}

fn is_shape(element: Node) -> bool {
    let name = element.tag_name().name();
    matches!(name, "path" | "line" | "polyline" | "polygon" | "rect" | "circle" | "ellipse" | "text" | "tspan")
}

/// No fewer than the corners of a shape.
fn most_corners(element: Node) -> usize {
    let data = element.attribute("d").or(element.attribute("points")).unwrap_or_default();
    8 + data.len() / 2
}
