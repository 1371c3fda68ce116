use bodyc_runtime::Pack;

include!(concat!(env!("OUT_DIR"), "/content.rs"));

const PACK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/game.bodypack"));

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let captain = Pack::open(PACK)?.body(types::CAPTAIN)?;
    assert_eq!(fields::armor(captain.data()), Some(2 + 3));
    assert_eq!(fields::faction(captain.data()), Some(fields::Faction::Garrison));
    println!("The captain crouches as a {}.", captain.stance(stances::CROUCH).shape());
    Ok(())
}
