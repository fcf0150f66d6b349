//! What each element of an SVG refers to, by its own attributes or by the style sheets, and how heavy it is itself.

use std::cell::Cell;

use foldhash::HashMap;
use graphics::{Error, Result};
use resvg::usvg::roxmltree::{Document, Node, NodeId};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};

use super::budget::Budget;

/// A letter becomes an outline, which is as heavy as a short path.
const BYTES_PER_LETTER: usize = 256;
/// Of matching one element.
const MAX_STEPS: i64 = 1_000_000;

pub struct Links<'a, 'x> {
    pub targets: Vec<Target<'a, 'x>>,
    /// Of its attributes, styles and text.
    pub bytes: usize,
    /// What it takes to find its styles.
    pub style_steps: usize,
}

#[derive(Clone, Copy)]
pub struct Target<'a, 'x> {
    pub element: Node<'a, 'x>,
    /// A marker that is drawn at each corner, and not only at an end.
    pub is_repeated: bool,
}

pub fn links_of<'a, 'x>(xml: &'a Document<'x>, budget: &mut Budget) -> Result<HashMap<NodeId, Links<'a, 'x>>> {
    let elements = || xml.descendants().filter(Node::is_element);
    let mut by_id = HashMap::<_, Vec<_>>::default();
    for element in elements() {
        if let Some(id) = element.attribute("id") {
            by_id.entry(id).or_default().push(element);
        }
    }
    let style_texts: Vec<String> = elements().filter(|element| element.has_tag_name("style")).map(own_text).collect();
    let sheet = style_sheet(&style_texts, budget)?;

    let mut all = HashMap::default();
    for element in elements() {
        let steps = Cell::new(0);
        let rules = sheet.rules.iter().filter(|rule| rule.selector.matches(&Styled { element, steps: &steps }));
        let inline = DeclarationTokenizer::from(element.attribute("style").unwrap_or_default());
        let styles = rules.flat_map(|rule| rule.declarations.iter().copied()).chain(inline);
        let attributes = element.attributes().filter(|attribute| attribute.name() != "style");
        let properties = attributes.map(|own| (own.name(), own.value())).chain(styles.map(|it| (it.name, it.value)));

        let mut links = Links { targets: Vec::new(), bytes: letters_in(element) * BYTES_PER_LETTER, style_steps: 0 };
        for (name, value) in properties {
            // An embedded picture is far lighter than path data of its length.
            let bytes = 1 + if value.starts_with("data:") { value.len() / 16 } else { value.len() };
            links.bytes += bytes;
            budget.spend_style_steps(bytes)?;
            let href = value.trim().strip_prefix('#').filter(|_| name == "href" && !element.has_tag_name("a"));
            for &target in url_ids(value).chain(href).filter_map(|id| by_id.get(id)).flatten() {
                budget.spend(0, size_of::<Target>())?;
                links.targets.push(Target { element: target, is_repeated: matches!(name, "marker" | "marker-mid") });
            }
        }
        Error::unless_within("the work of finding one element's styles in an SVG", steps.get() as i64, 0, MAX_STEPS)?;
        links.style_steps = sheet.rules.len() + steps.get();
        budget.spend_style_steps(links.style_steps)?;
        all.insert(element.id(), links);
    }
    Ok(all)
}

fn style_sheet<'a>(texts: &'a [String], budget: &mut Budget) -> Result<StyleSheet<'a>> {
    /// Matching recurses for each part of a selector.
    const MAX_SELECTOR_BYTES: i64 = 4096;
    const BYTES_PER_DECLARATION: usize = 40;
    let mut sheet = StyleSheet::new();
    for text in texts {
        for (selectors, declarations) in text.split('}').filter_map(|rule| rule.rsplit_once('{')) {
            // Each selector of a rule gets its own copy of the declarations.
            let copies = selectors.split(',').count().saturating_mul(declarations.matches(':').count());
            budget.spend(0, copies.saturating_mul(BYTES_PER_DECLARATION))?;
        }
        sheet.parse_more(text);
        // That has sorted all the rules again.
        budget.spend_style_steps(sheet.rules.len())?;
    }
    let longest = sheet.rules.iter().map(|rule| rule.selector.to_string().len()).max().unwrap_or(0);
    Error::unless_within("the length of a selector in an SVG's styles", longest as i64, 0, MAX_SELECTOR_BYTES)?;
    Ok(sheet)
}

/// The `id` of each `url(#id)`.
fn url_ids(value: &str) -> impl Iterator<Item = &str> {
    value.split("url(").skip(1).filter_map(|rest| {
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''));
        let (_, id) = rest.split_once('#')?;
        let end = quote.map_or_else(|| id.find([' ', ')']), |quote| id.find(quote))?;
        Some(id[..end].trim_end())
    })
}

fn own_text(element: Node) -> String {
    element.children().filter(Node::is_text).filter_map(|child| child.text()).collect()
}

/// No fewer than it draws.
fn letters_in(element: Node) -> usize {
    match element.tag_name().name() {
        "text" | "tspan" | "textPath" | "a" => own_text(element).trim().len(),
        // It may show any text of the file.
        "tref" => element.document().input_text().len(),
        _ => 0,
    }
}

/// An element as selectors see it. They backtrack, so each step is counted, and past the limit they find nothing.
#[derive(Clone, Copy)]
struct Styled<'a, 'x> {
    element: Node<'a, 'x>,
    steps: &'a Cell<usize>,
}

impl Styled<'_, '_> {
    fn step(&self) -> bool {
        self.steps.set(self.steps.get() + 1);
        self.steps.get() <= MAX_STEPS as usize
    }
}

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.element.parent_element().filter(|_| self.step()).map(|element| Self { element, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.element.prev_sibling_element().filter(|_| self.step()).map(|element| Self { element, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.step() && self.element.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.step() && self.element.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        self.step() && class == PseudoClass::FirstChild && self.element.prev_sibling_element().is_none()
    }
}
