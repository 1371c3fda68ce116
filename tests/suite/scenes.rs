//! `bodyc sim` and `bodyc test`.

use bodyc::internal::{Disk, run_on};

use crate::support::repository;

#[test]
fn every_shipped_scene_passes() {
    let (content, mut out, mut err) = (repository().join("content"), Vec::new(), Vec::new());
    let code = run_on(&Disk, &["test", content.to_str().unwrap(), "--deny-warnings"], &mut out, &mut err);
    assert_eq!(code, 0, "{}", String::from_utf8_lossy(&err));
}
