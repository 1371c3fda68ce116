//! A C# class for each kind of handle, with a safe method for each of its functions.

use super::types::{braced, camel, file, native_type, pascal, public_type, summary, to_public};
use crate::declarations::{Compound, Declaration, Interface};

/// The parameters that the header says may be null.
const OPTIONAL: [&str; 3] = ["placement", "differences", "warhead"];

/// A function's inputs, as a method takes them and passes them on.
#[derive(Default)]
struct Call {
    parameters: Vec<String>,
    /// The statements before it, and the arrays to pin around it.
    setup: String,
    pins: String,
    arguments: Vec<String>,
}

fn set_size(interface: &Interface, base: &str, access: &str) -> String {
    if interface.has_size(base) {
        format!("{access}size = (ulong)sizeof({});\n", native_type(interface, base))
    } else {
        String::new()
    }
}

impl Call {
    fn of(interface: &Interface, inputs: &[Declaration], is_static: bool) -> Call {
        let mut call =
            Call { arguments: if is_static { vec![] } else { vec!["this".to_owned()] }, ..Call::default() };
        let mut inputs = inputs.iter().skip(usize::from(!is_static)).peekable();
        while let Some(input) = inputs.next() {
            let is_array = input.is_const && inputs.next_if(|next| next.base == "size_t").is_some();
            call.add(interface, input, is_array);
        }
        call
    }

    fn add(&mut self, interface: &Interface, input: &Declaration, is_array: bool) {
        let (base, name, kind) = (&*input.base, camel(&input.name), public_type(interface, &input.base));
        assert!(!interface.is_raw(base), "a method that takes a `{base}` must be written out");
        let (parameter, argument) = match base {
            "char" => {
                self.pins += &format!("fixed (byte* {name}Start = Calls.Utf8({name}))\n");
                (format!("string {name}"), format!("{name}Start"))
            }
            _ if is_array => {
                self.pins += &format!("fixed ({kind}* {name}Start = {name})\n");
                (format!("{kind}[] {name}"), format!("{name}Start, Calls.Length({name})"))
            }
            _ if input.is_const && OPTIONAL.contains(&&*name) => {
                self.setup += &format!("var {name}Value = {name}.GetValueOrDefault();\n");
                self.setup += &set_size(interface, base, &format!("{name}Value."));
                (format!("{kind}? {name} = null"), format!("{name}.HasValue ? &{name}Value : null"))
            }
            _ if input.is_const => {
                self.setup += &set_size(interface, base, &format!("{name}."));
                (format!("{kind} {name}"), format!("&{name}"))
            }
            "Id" | "Thing" => (format!("{kind} {name}"), format!("{name}.Bits")),
            "Bool" => (format!("bool {name}"), format!("{name} ? 1u : 0u")),
            _ => (format!("{kind} {name}"), name),
        };
        self.parameters.push(parameter);
        self.arguments.push(argument);
    }

    fn text(&self, function: &str, outputs: &[&str]) -> String {
        let arguments =
            Vec::from_iter(self.arguments.iter().map(String::as_str).chain(outputs.iter().copied()));
        format!("Native.{function}({})", arguments.join(", "))
    }

    fn body(&self, statements: &str) -> String {
        self.setup.clone()
            + &if self.pins.is_empty() {
                statements.to_owned()
            } else {
                braced(self.pins.trim_end(), statements)
            }
    }
}

/// Text points into the pack, which another thread must not free before it has been copied.
fn with_pack_borrowed(interface: &Interface, base: &str, body: String) -> String {
    if interface.has_text(base) { braced("using (Borrow())", &body) } else { body }
}

/// For a function that gives one value or handle, or nothing.
fn value_method(
    interface: &Interface,
    function: &Declaration,
    name: &str,
    call: &Call,
    output: Option<&Declaration>,
) -> String {
    let Some(Declaration { base, stars, .. }) = output else {
        let body = call.body(&format!("Calls.Check({});", call.text(&function.name, &[])));
        return braced(&format!("void {name}({})", call.parameters.join(", ")), &body);
    };
    let (kind, result) = match stars {
        2 => ("IntPtr".to_owned(), format!("result == IntPtr.Zero ? null : new {base}(result)")),
        _ => (native_type(interface, base), to_public(interface, base, "result")),
    };
    let (size, text) = (set_size(interface, base, "result."), call.text(&function.name, &["&result"]));
    let body =
        call.body(&format!("var result = default({kind});\n{size}Calls.Check({text});\nreturn {result};"));
    braced(
        &format!("{} {name}({})", public_type(interface, base), call.parameters.join(", ")),
        &with_pack_borrowed(interface, base, body),
    )
}

/// For a function that gives a list: one method that reuses an array, and one that makes it.
fn list_methods(
    interface: &Interface,
    function: &Declaration,
    name: &str,
    call: &Call,
    list: &Declaration,
) -> String {
    let (base, items, kind) = (&*list.base, camel(&list.name), native_type(interface, &list.base));
    let text = call.text(&function.name, &["first", &format!("(UIntPtr){items}.Length"), "&count"]);
    let attempt =
        format!("{}if (Calls.Fits({text})) return (int)count;", set_size(interface, base, "first->"));
    let attempt = format!(
        "Calls.Reserve(ref {items}, count);\n{}",
        braced(&format!("fixed ({kind}* first = {items})"), &attempt)
    );
    let body = call.body(&braced("for (var count = UIntPtr.Zero; ;)", &attempt));
    let parameters = [&call.parameters[..], &[format!("ref {kind}[] {items}")]].concat().join(", ");
    let reusing = braced(&format!("int {name}({parameters})"), &body);

    let passed =
        String::from_iter(call.parameters.iter().map(|it| format!("{}, ", it.rsplit(' ').next().unwrap())));
    let result = match to_public(interface, base, "it") {
        same if same == "it" => items.clone(),
        converted => format!("Array.ConvertAll({items}, it => {converted})"),
    };
    let body = format!(
        "{kind}[] {items} = null;\nint count = {name}({passed}ref {items});\nArray.Resize(ref {items}, count);\nreturn {result};"
    );
    let head = format!("{}[] {name}({})", public_type(interface, base), call.parameters.join(", "));
    let access = if interface.has_text(base) {
        String::new()
    } else {
        summary("The same, into an array that is replaced if it is too small. It returns the count.")
            + "public "
    };
    format!("{}\n{access}{reusing}", braced(&head, &with_pack_borrowed(interface, base, body)))
}

fn method(interface: &Interface, Compound { head, members }: &Compound, owner: &str, name: &str) -> String {
    // A pointer to a handle's pointer is the output of a constructor.
    let is_static = members[0].base != owner || members[0].stars > 1;
    let is_output = |it: &Declaration| !it.is_const && it.stars > usize::from(interface.is_handle(&it.base));
    let (inputs, outputs) = members.split_at(members.iter().position(is_output).unwrap_or(members.len()));
    let call = Call::of(interface, inputs, is_static);
    let text = match outputs {
        [list, _capacity, _count] => list_methods(interface, head, name, &call, list),
        [] | [_] => value_method(interface, head, name, &call, outputs.first()),
        _ => panic!("`{}` has several outputs, so its method must be written out", head.name),
    };
    format!("{}public {}{text}", summary(&head.doc), if is_static { "static " } else { "" })
}

/// Every function that the `handwritten` part of the package does not call gets a method.
pub fn classes(interface: &Interface, handwritten: &str) -> String {
    let mut left = Vec::from_iter(
        interface.functions.iter().filter(|it| !handwritten.contains(&format!("Native.{}(", it.head.name))),
    );
    let classes = Vec::from_iter(interface.handles.iter().map(|Declaration { name: owner, doc, .. }| {
        let mut members = vec![format!("internal {owner}(IntPtr handle) : base(handle) {{ }}\n")];
        let prefix = format!("Bodyc{owner}");
        for function in left.extract_if(.., |it| pascal(&it.head.name).starts_with(&prefix)) {
            members.push(match &pascal(&function.head.name)[prefix.len()..] {
                "Free" => {
                    format!("internal override Code Free() => Native.{}(handle);\n", function.head.name)
                }
                name => method(interface, function, owner, name),
            });
        }
        braced(
            &format!("{}public sealed unsafe partial class {owner} : NativeHandle", summary(doc)),
            &members.join("\n"),
        )
    }));
    assert_eq!(Vec::from_iter(left.iter().map(|it| &*it.head.name)), [""; 0], "C# cannot call these");
    file(&classes).replace("using System.Runtime.InteropServices;\n", "")
}
