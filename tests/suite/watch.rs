//! `bodyc watch`, on a real file system.

use std::fs::{self, File};
use std::io::Write;
#[cfg(target_os = "linux")]
use std::time::Duration;

use bodyc_runtime::Pack;

use crate::support::{Folder, HUMAN, Running, eventually, fixture};

struct Watching {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "dropping it stops the command"))]
    child: Running,
    folder: Folder,
}

fn soldier(health: u32) -> String {
    format!("[body.soldier]\nextends = 'human'\nhealth = {health}\n")
}

impl Watching {
    /// The pack is inside the project, where it could start a loop.
    fn start(files: &str, flags: &[&str]) -> Watching {
        let folder = Folder::new(&format!("# game/human.toml{HUMAN}{files}"));
        Watching::run(folder, &[&["watch", "game", "-o", "game/out.bodypack"], flags].concat())
    }

    fn run(folder: Folder, arguments: &[&str]) -> Watching {
        let log = File::create(folder.path("log")).unwrap();
        let mut command = folder.command(arguments);
        let child = Running::start(command.stdout(log.try_clone().unwrap()).stderr(log));
        Watching { folder, child }
    }

    fn with_soldier(flags: &[&str]) -> Watching {
        let watching = Watching::start(&format!("# game/soldier.toml\n{}", soldier(10)), flags);
        watching.until_health(10);
        watching
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&self.folder.read("log")).into_owned()
    }

    #[track_caller]
    fn until(&self, holds: impl Fn() -> bool) {
        assert!(eventually(holds), "it never happened:\n{}", self.log());
    }

    #[track_caller]
    fn until_pack(&self, holds: impl Fn(Pack<'_>) -> Option<bool>) {
        // A pack that is there at all must be whole.
        let look = || holds(Pack::open(&fs::read(self.folder.path("game/out.bodypack")).ok()?).unwrap());
        self.until(|| look() == Some(true));
    }

    #[track_caller]
    fn until_health(&self, health: u32) {
        self.until_pack(|pack| Some(pack.body("soldier").ok()?.health() == health as f32));
    }

    #[track_caller]
    fn until_printed(&self, words: &str) {
        self.until(|| self.log().contains(words));
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.folder.path(from), self.folder.path(to)).unwrap();
    }
}

#[test]
fn every_style_of_save_is_picked_up() {
    for flags in [&[][..], &["--poll"]] {
        let watch = Watching::with_soldier(flags);
        watch.folder.write("game/soldier.toml", soldier(11));
        watch.until_health(11);

        for health in [12, 13] {
            watch.folder.write("game/soldier.toml.tmp", soldier(health));
            watch.rename("game/soldier.toml.tmp", "game/soldier.toml");
            watch.until_health(health);
        }

        watch.rename("game/soldier.toml", "game/soldier.toml~");
        watch.folder.write("game/soldier.toml", soldier(14));
        fs::remove_file(watch.folder.path("game/soldier.toml~")).unwrap();
        watch.until_health(14);

        let modified = fs::metadata(watch.folder.path("game/soldier.toml")).unwrap().modified().unwrap();
        let mut file = File::options().write(true).open(watch.folder.path("game/soldier.toml")).unwrap();
        file.write_all(soldier(15).as_bytes()).and_then(|()| file.set_modified(modified)).unwrap();
        drop(file);
        watch.until_health(15);
        watch.until_printed("soldier: health 14 → 15\nRebuilt in ");
    }
}

#[test]
fn broken_content_keeps_the_last_good_pack_and_may_be_started_on() {
    let watch = Watching::start("# game/soldier.toml\n[body.soldier]\n", &[]);
    watch.until_printed("There is no pack yet.");
    watch.folder.write("game/soldier.toml", soldier(10));
    watch.until_health(10);

    let good = watch.folder.read("game/out.bodypack");
    watch.folder.write("game/soldier.toml", soldier(20) + "breath = 1,5");
    watch.until_printed("The last good pack stays.");
    assert!(watch.log().contains("decimal comma") && watch.folder.read("game/out.bodypack") == good);
    watch.folder.write("game/soldier.toml", soldier(20));
    watch.until_health(20);
}

#[test]
fn new_nested_folders_a_branch_switch_and_a_recreated_root_are_followed() {
    let watch = Watching::with_soldier(&[]);
    let switch = |health: u32| {
        for index in 0..1000 {
            let text = format!("[body.b{index}]\nextends = 'human'\nhealth = {health}");
            watch.folder.write(&format!("game/new/{}/deep/{index}.toml", index % 20), text);
        }
        watch.until_pack(|pack| {
            Some(
                pack.types().filter(|baked| baked.as_body().unwrap().health() == health as f32).count()
                    == 1000,
            )
        });
    };
    switch(1);
    switch(2);

    watch.rename("game", "old");
    watch.until_printed("Build failed");
    for (round, health) in [30, 31].into_iter().enumerate() {
        while round > 0 && fs::remove_dir_all(watch.folder.path("game")).is_err() {}
        watch.folder.write("game/human.toml", HUMAN);
        watch.folder.write("game/deep/soldier.toml", soldier(health));
        watch.until_health(health);
        watch.folder.write("game/deep/soldier.toml", soldier(health + 10));
        watch.until_health(health + 10);
    }
}

#[test]
fn a_model_outside_the_project_may_arrive_late_and_in_pieces() {
    let watch = Watching::start("# game/prop.toml\n[model.prop]\nmesh = '../art/props/prop.gltf'\n", &[]);
    let has_parts =
        |count: usize| watch.until_pack(|pack| Some(pack.get("prop").ok()?.parts().len() == count));
    watch.until_printed("there is no `../art/props/prop.gltf`");
    watch.folder.write("art/props/prop.gltf", fixture("stairs.gltf").unwrap());
    watch.until_printed("stairs.bin");
    watch.folder.write("art/props/stairs.bin", fixture("stairs.bin").unwrap());
    has_parts(1);

    let (bridge, mut file) =
        (fixture("bridge.glb").unwrap(), File::create(watch.folder.path("art/props/prop.gltf")).unwrap());
    file.write_all(&bridge[..5000]).unwrap();
    watch.until_printed("bad-model");
    has_parts(1);
    file.write_all(&bridge[5000..]).unwrap();
    drop(file);
    has_parts(3);
}

#[cfg(target_os = "linux")]
#[test]
fn temporary_files_its_own_output_and_idling_cost_nothing() {
    let watch = Watching::with_soldier(&[]);
    watch.until_printed("Baked");
    for name in
        [".soldier.toml.swp", ".#soldier.toml", "#soldier.toml#", "soldier.toml~", "4913", "notes.txt"]
    {
        watch.folder.write(&format!("game/{name}"), "[broken");
    }
    watch.folder.write("game/soldier.toml", soldier(11));
    watch.until_printed("Rebuilt");

    // A process that is never woken is never switched out.
    let switches = || -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", watch.child.0.id())).unwrap();
        let statuses =
            threads.map(|thread| fs::read_to_string(thread.unwrap().path().join("status")).unwrap());
        statuses
            .map(|status| status.lines().filter(|line| line.contains("ctxt_switches")).collect())
            .collect()
    };
    watch.until(|| {
        let before = switches();
        std::thread::sleep(Duration::from_millis(1200));
        before == switches()
    });
    assert_eq!(watch.log().lines().count(), 4, "{}", watch.log());
}

#[cfg(target_os = "linux")]
#[test]
fn half_a_type_file_never_reaches_the_pack_while_its_writer_is_at_work() {
    let watch = Watching::with_soldier(&[]);
    let text = soldier(80);
    let mut file = File::create(watch.folder.path("game/soldier.toml")).unwrap();
    let (start, end) = text.split_at(text.len() - 2);
    file.write_all(start.as_bytes()).unwrap();
    std::thread::sleep(Duration::from_millis(700));
    file.write_all(end.as_bytes()).unwrap();
    drop(file);
    watch.until_printed("Rebuilt");
    assert!(watch.log().contains("health 10 → 80"), "{}", watch.log());
}

#[cfg(unix)]
#[test]
fn a_lone_file_a_links_target_and_the_pack_itself_are_followed() {
    let folder = Folder::new(&format!("# real/a.toml{HUMAN}{}", soldier(10)));
    std::os::unix::fs::symlink("real/a.toml", folder.path("a.toml")).unwrap();
    let watch = Watching::run(folder, &["watch", "a.toml", "-o", "game/out.bodypack"]);
    watch.until_health(10);
    fs::remove_file(watch.folder.path("real/a.toml")).unwrap();
    watch.until_printed("Build failed");
    for health in [11, 12] {
        watch.folder.write("real/a.toml", format!("{HUMAN}{}", soldier(health)));
        watch.until_health(health);
    }
    while fs::remove_dir_all(watch.folder.path("game")).is_err() {}
    watch.until_health(12);

    watch.folder.write("game/other", crate::support::Project::with_human(&soldier(99)).pack());
    watch.rename("game/other", "game/out.bodypack");
    watch.folder.write("real/a.toml", format!("# A comment.{HUMAN}{}", soldier(12)));
    watch.until_health(12);
}

#[test]
fn a_kit_gains_and_loses_files_in_a_folder_outside_the_project() {
    for flags in [&[][..], &["--poll"]] {
        let watch = Watching::start(
            "# game/kit.toml\n[kit.all]\nmeshes = '../art/*.glb'\ncollision = 'hulls'",
            flags,
        );
        watch.until_printed("missing-file");
        for name in ["arch", "steps"] {
            watch.folder.write(&format!("art/{name}.glb"), fixture("arch.glb").unwrap());
            watch.until_pack(|pack| Some(pack.get(name).ok()?.parts().count() == 3));
        }
        fs::remove_file(watch.folder.path("art/arch.glb")).unwrap();
        watch.until_pack(|pack| Some(pack.get("arch").is_err()));
    }
}

/// Points `link` at `target`, by a rename as GNU's `ln -sfn` does, or else by removing the old link first.
#[cfg(unix)]
fn point(folder: &Folder, link: &str, target: &str, by_rename: bool) {
    fs::create_dir_all(folder.path(link).parent().unwrap()).unwrap();
    let made = folder.path(if by_rename { "new link" } else { link });
    let _ = fs::remove_file(&made);
    std::os::unix::fs::symlink(target, &made).unwrap();
    fs::rename(made, folder.path(link)).unwrap();
}

/// Three versions of a project, in `store/v1/types` and so on. Their soldiers have a health of 10, 20 and 30.
#[cfg(unix)]
fn versions() -> Folder {
    let folder = Folder::new("");
    for version in 1..=3 {
        folder.write(&format!("store/v{version}/types/a.toml"), format!("{HUMAN}{}", soldier(10 * version)));
    }
    folder
}

#[cfg(unix)]
#[test]
fn saves_are_followed_after_any_link_on_the_way_is_swapped() {
    // Each case has the project, a link that stays, and the link that is swapped. `@` is the version.
    for (project, fixed, (link, target)) in [
        ("game", None, ("game/types", "../store/@/types")),
        ("game", None, ("game/a.toml", "../store/@/types/a.toml")),
        ("game", Some(("game/types", "../links/current")), ("links/current", "../store/@/types")),
        ("game", Some(("game/a.toml", "../links/current/types/a.toml")), ("links/current", "../store/@")),
        ("game", None, ("game", "store/@/types")),
        ("game", Some(("game", "links/current")), ("links/current", "../store/@/types")),
        ("game/types", None, ("game", "store/@")),
    ] {
        let folder = versions();
        if let Some((link, target)) = fixed {
            point(&folder, link, target, true);
        }
        point(&folder, link, &target.replace('@', "v1"), true);
        let watch = Watching::run(folder, &["watch", project, "-o", "game/out.bodypack"]);
        watch.until_health(10);
        // While `game` itself is missing, writing the pack could make a folder in its place.
        for (version, by_rename) in [(2, true), (3, link == "game")] {
            point(&watch.folder, link, &target.replace('@', &format!("v{version}")), by_rename);
            watch.until_health(10 * version);
            let health = 10 * version + 1;
            watch
                .folder
                .write(&format!("store/v{version}/types/a.toml"), format!("{HUMAN}{}", soldier(health)));
            watch.until_health(health);
        }
    }
}

#[cfg(unix)]
#[test]
fn saves_are_followed_after_a_folder_on_the_way_is_replaced_by_a_rename() {
    for (replaced, new) in [("store/v1/types", "store/v2/types"), ("store/v1", "store/v2")] {
        let folder = versions();
        point(&folder, "game/types", "../store/v1/types", true);
        let watch = Watching::run(folder, &["watch", "game", "-o", "game/out.bodypack"]);
        watch.until_health(10);
        watch.rename(replaced, "old");
        watch.rename(new, replaced);
        watch.until_health(20);
        watch.folder.write("store/v1/types/a.toml", format!("{HUMAN}{}", soldier(21)));
        watch.until_health(21);
    }
}

#[cfg(unix)]
#[test]
fn a_model_is_followed_after_the_link_to_its_folder_is_swapped() {
    let folder = Folder::new("# game/prop.toml\n[model.prop]\nmesh = '../art/props/prop.glb'\n");
    folder.write("v1/props/prop.glb", fixture("crate.glb").unwrap());
    folder.write("v2/props/prop.glb", fixture("bridge.glb").unwrap());
    point(&folder, "art", "v1", true);
    let watch = Watching::run(folder, &["watch", "game", "-o", "game/out.bodypack"]);
    let has_parts =
        |count: usize| watch.until_pack(|pack| Some(pack.get("prop").ok()?.parts().len() == count));
    has_parts(1);
    point(&watch.folder, "art", "v2", true);
    has_parts(3);
    watch.folder.write("v2/props/prop.glb", fixture("crate.glb").unwrap());
    has_parts(1);
}

#[test]
fn a_folder_with_folders_in_it_can_be_renamed_while_it_is_watched() {
    let watch = Watching::start(&format!("# game/units/foot/soldier.toml\n{}", soldier(10)), &[]);
    watch.until_health(10);
    watch.rename("game/units", "game/troops");
    watch.folder.write("game/troops/foot/soldier.toml", soldier(11));
    watch.until_health(11);
}
