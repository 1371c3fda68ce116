//! The diagnostic codes. Each has a page in `docs/codes`, which is also its test.

use super::Severity;

macro_rules! codes {
    ($($severity:ident { $($variant:ident = $name:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $($($variant,)*)* }

        impl Code {
            pub const ALL: &[Code] = &[$($(Code::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Code::$variant => $name,)*)* }
            }

            /// The default severity, before any lint level is applied.
            pub fn severity(self) -> Severity {
                match self { $($(Code::$variant => Severity::$severity,)*)* }
            }

            /// The code's page of the manual, in Markdown.
            pub fn page(self) -> &'static str {
                match self { $($(Code::$variant => include_str!(concat!("../../docs/codes/", $name, ".md")),)*)* }
            }
        }
    };
}

codes! {
    Error {
        Syntax = "syntax",
        Encoding = "encoding",
        UnknownKey = "unknown-key",
        WrongType = "wrong-type",
        OutOfRange = "out-of-range",
        BadName = "bad-name",
        UnknownType = "unknown-type",
        UnknownName = "unknown-name",
        UnknownNode = "unknown-node",
        UnknownBone = "unknown-bone",
        UnknownClip = "unknown-clip",
        DuplicateType = "duplicate-type",
        IdCollision = "id-collision",
        InheritanceCycle = "inheritance-cycle",
        WrongTier = "wrong-tier",
        AbstractType = "abstract-type",
        BadUnset = "bad-unset",
        BadArithmetic = "bad-arithmetic",
        BadShape = "bad-shape",
        ShapelessType = "shapeless-type",
        MissingField = "missing-field",
        ConflictingFields = "conflicting-fields",
        MissingFile = "missing-file",
        UnreadableFile = "unreadable-file",
        BadLayer = "bad-layer",
        BadModel = "bad-model",
        BadPlacement = "bad-placement",
        FlatCollider = "flat-collider",
        NoTypes = "no-types",
        NoScenes = "no-scenes",
        NotABox = "not-a-box",
        FailedExpectation = "failed-expectation",
        BadSheet = "bad-sheet",
        SheetConflict = "sheet-conflict",
        Limit = "limit",
    }
    Warning {
        Spelling = "spelling",
        OldName = "old-name",
        ColliderName = "collider-name",
        EmptyCollider = "empty-collider",
        UnplacedCollider = "unplaced-collider",
        ConcaveCollider = "concave-collider",
        WalkFacesDown = "walk-faces-down",
        LooseCollision = "loose-collision",
        NoStairs = "no-stairs",
        CostlyHull = "costly-hull",
        CostlyProp = "costly-prop",
        UnusedPhysics = "unused-physics",
        ImplausibleSize = "implausible-size",
        MeshHeight = "mesh-height",
        CrouchTaller = "crouch-taller",
        BuriedPart = "buried-part",
        PartOutsideShape = "part-outside-shape",
        IdleFit = "idle-fit",
        IdlePose = "idle-pose",
        LatePose = "late-pose",
        UnknownStance = "unknown-stance",
        UnknownLiquid = "unknown-liquid",
        IdleEvent = "idle-event",
        IdleQuery = "idle-query",
        StuckBody = "stuck-body",
        BuriedBody = "buried-body",
        NoGround = "no-ground",
        LayoutName = "layout-name",
        HiddenOverride = "hidden-override",
        IdleModify = "idle-modify",
        LostArithmetic = "lost-arithmetic",
        UnusedSettings = "unused-settings",
        MisnamedFile = "misnamed-file",
        LiquidName = "liquid-name",
        StanceName = "stance-name",
        ImplausibleMultiplier = "implausible-multiplier",
        IdleRemove = "idle-remove",
        IdleTarget = "idle-target",
        UnplacedPart = "unplaced-part",
        ReplacedScale = "replaced-scale",
        ResizedShape = "resized-shape",
    }
}

impl Code {
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// The codes whose level a project can choose.
    pub fn warnings() -> impl Iterator<Item = Code> {
        Code::ALL.iter().copied().filter(|code| code.severity() == Severity::Warning)
    }

    /// The first paragraph of its page, on one line.
    pub fn summary(self) -> String {
        self.page().split("\n\n").nth(1).unwrap_or_default().replace('\n', " ")
    }
}

/// A set of codes, stored as one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CodeSet(u128);

const _: () = assert!(Code::ALL.len() <= u128::BITS as usize);

impl CodeSet {
    pub fn with(self, more: CodeSet) -> CodeSet {
        CodeSet(self.0 | more.0)
    }

    pub fn contains(self, code: Code) -> bool {
        self.0 >> code as u32 & 1 == 1
    }
}

impl FromIterator<Code> for CodeSet {
    fn from_iter<I: IntoIterator<Item = Code>>(codes: I) -> CodeSet {
        CodeSet(codes.into_iter().fold(0, |set, code| set | 1 << code as u32))
    }
}
