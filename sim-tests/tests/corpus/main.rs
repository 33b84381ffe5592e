//! The golden matches in `replays/corpus/` still give their recorded hashes.

use std::fs::{self, File};
use std::path::Path;

use tercio::arena::Arena;
use tercio::replay::{self, Status};
use tercio::rts::Rts;

#[test]
fn every_golden_match_verifies() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../replays/corpus");
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 12, "the corpus only ever grows");
    for path in files {
        let is_arena = path.file_name().unwrap().to_string_lossy().starts_with("arena-");
        let verify = if is_arena { replay::verify::<Arena> } else { replay::verify::<Rts> };
        let verdict = verify(File::open(&path).unwrap()).unwrap();
        let is_cut = path.to_string_lossy().ends_with("-cut.tercio");
        let expected = if is_cut { Status::Cut } else { Status::Ok };
        assert_eq!(verdict.status(), expected, "{}: {:?}", path.display(), verdict.message());
        assert!(verdict.checked_turns() >= 100, "{} checks too little", path.display());
    }
}
