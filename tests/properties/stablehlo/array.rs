//! Arrays of whole numbers, and the index arithmetic that the specification's formulas share.

#[derive(Clone)]
pub struct Array {
    pub shape: Vec<i64>,
    /// Row-major.
    pub elements: Vec<i64>,
}

/// Every index of `shape`, in row-major order.
pub fn indices(shape: &[i64]) -> impl Iterator<Item = Vec<i64>> {
    (0..shape.iter().product()).map(move |mut position: i64| {
        let mut index = vec![0; shape.len()];
        for (at, size) in index.iter_mut().zip(shape).rev() {
            (*at, position) = (position % size, position / size);
        }
        index
    })
}

/// `items[dims...]`
pub fn pick<T: Copy>(items: &[T], dims: &[usize]) -> Vec<T> {
    dims.iter().map(|&dim| items[dim]).collect()
}

/// The dimensions below `rank` that are not in `dims`.
pub fn others(rank: usize, dims: &[usize]) -> Vec<usize> {
    (0..rank).filter(|dim| !dims.contains(dim)).collect()
}

/// The list that has `items` at `dims`, and `rest` in order elsewhere.
pub fn merge(dims: &[usize], items: &[i64], rest: &[i64]) -> Vec<i64> {
    let mut rest_left = rest.iter();
    let item = |dim| dims.iter().position(|&own| own == dim).map_or_else(|| *rest_left.next().unwrap(), |at| items[at]);
    (0..dims.len() + rest.len()).map(item).collect()
}

pub fn sum(left: &[i64], right: &[i64]) -> Vec<i64> {
    left.iter().zip(right).map(|(left, right)| left + right).collect()
}

impl Array {
    pub fn new(shape: &[i64], mut element: impl FnMut(&[i64]) -> i64) -> Array {
        Array { shape: shape.to_vec(), elements: indices(shape).map(|index| element(&index)).collect() }
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    fn position(&self, index: &[i64]) -> Option<usize> {
        assert_eq!(index.len(), self.rank());
        let step = |position, (at, &size): (&i64, &i64)| (0..size).contains(at).then(|| position * size + at);
        index.iter().zip(&self.shape).try_fold(0, step).map(|position: i64| position as usize)
    }

    /// `None` out of bounds.
    pub fn get(&self, index: &[i64]) -> Option<i64> {
        self.position(index).map(|position| self.elements[position])
    }

    pub fn at(&self, index: &[i64]) -> i64 {
        self.get(index).expect("the index is in bounds")
    }

    /// Does nothing out of bounds.
    pub fn update(&mut self, index: &[i64], change: impl FnOnce(i64) -> i64) {
        if let Some(position) = self.position(index) {
            self.elements[position] = change(self.elements[position]);
        }
    }

    /// What goes inside `dense<>`, with `suffix` after each number.
    pub fn literal(&self, suffix: &str) -> String {
        let mut items: Vec<String> = self.elements.iter().map(|element| format!("{element}{suffix}")).collect();
        if items.is_empty() {
            return String::new();
        }
        for &size in self.shape.iter().rev() {
            items = items.chunks(size as usize).map(|row| format!("[{}]", row.join(", "))).collect();
        }
        items.remove(0)
    }
}

/// How windows move along one dimension.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: i64,
    pub stride: i64,
    pub base_dilation: i64,
    pub dilation: i64,
    pub padding: [i64; 2],
}

impl Window {
    pub const POINT: Window = Window { size: 1, stride: 1, base_dilation: 1, dilation: 1, padding: [0, 0] };

    pub fn padded(&self, length: i64) -> i64 {
        self.padding[0] + ((length - 1) * self.base_dilation + 1).max(0) + self.padding[1]
    }

    pub fn count(&self, length: i64) -> i64 {
        let room = self.padded(length) - ((self.size - 1) * self.dilation + 1);
        if room < 0 { 0 } else { room / self.stride + 1 }
    }

    /// Where element `offset` of window `number` lies in the operand. A hole is at -1.
    pub fn source(&self, number: i64, offset: i64) -> i64 {
        let dilated = number * self.stride + offset * self.dilation - self.padding[0];
        if dilated % self.base_dilation == 0 { dilated / self.base_dilation } else { -1 }
    }
}

pub fn window_source(windows: &[Window], number: &[i64], offset: &[i64]) -> Vec<i64> {
    (0..windows.len()).map(|dim| windows[dim].source(number[dim], offset[dim])).collect()
}
