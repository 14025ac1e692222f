use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use selloi_sandbox::{Host, Pool, Spec};

use crate::{eventually, printed};

fn counting(size: usize) -> Pool<usize, String> {
    let made = Arc::new(AtomicUsize::new(0));
    Pool::new(size, move || Ok(made.fetch_add(1, Ordering::Relaxed)))
}

#[test]
fn things_wait_in_order_and_are_made_on_demand_after() {
    let pool = counting(2);
    pool.refill();
    eventually("the pool fills", || pool.waiting() == 2);
    pool.put(77);
    assert_eq!([(); 3].map(|()| pool.take().unwrap()), [77, 0, 2]);
}

#[test]
fn an_unused_pool_empties() {
    let thing = Arc::new(());
    let pool = Pool::new(1, || Err("nothing to make")).emptying_after(Duration::from_millis(10));
    pool.put(Arc::clone(&thing));
    eventually("the pool empties", || Arc::strong_count(&thing) == 1);
    assert_eq!(pool.take(), Err("nothing to make"));
}

#[test]
fn a_warm_sandbox_works() {
    let host = Host::start().unwrap();
    let pool = Pool::new(1, move || host.create(&Spec::default()));
    pool.refill();
    eventually("the pool fills", || pool.waiting() == 1);
    assert_eq!(printed(&pool.take().unwrap(), "echo warm"), "warm\n");
}
