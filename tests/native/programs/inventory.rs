use std::collections::HashMap;

struct Inventory<T> {
    items: HashMap<u32, T>,
}

impl Inventory<String> {
    #[inline(never)]
    fn stock(&mut self, count: u32) {
        for key in 0..count {
            self.items.insert(key, "x".repeat(500));
        }
    }
}

fn main() {
    let mut inventory = Inventory { items: HashMap::new() };
    inventory.stock(50_000);
    let caught = std::thread::spawn(|| std::panic::resume_unwind(Box::new(1))).join();
    println!("{} {}", inventory.items.len(), caught.is_err());
}
