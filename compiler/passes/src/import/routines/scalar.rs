//! Numbers that are real or complex, so that one algorithm serves both.

use std::ops::{Add, Div, Mul, Neg, Sub};

use mlirc_dialects::complex;

use super::buffer::Buffer;
use super::program::Num;

#[derive(Clone, Copy)]
pub struct Scalar<'p> {
    pub re: Num<'p>,
    /// `None` for a real number.
    pub im: Option<Num<'p>>,
}

impl<'p> From<Num<'p>> for Scalar<'p> {
    /// Takes a complex value apart.
    fn from(number: Num<'p>) -> Self {
        let Some(part) = number.ty().complex_part() else { return Scalar { re: number, im: None } };
        let [re, im] = [complex::Re::def(), complex::Im::def()]
            .map(|def| number.build(|builder, _| builder.simple(def, &[number.value], part)));
        Scalar::new(re, im)
    }
}

impl<'p> Scalar<'p> {
    pub fn new(re: Num<'p>, im: Num<'p>) -> Self {
        Scalar { re, im: Some(im) }
    }

    pub fn imaginary(self) -> Num<'p> {
        self.im.unwrap_or_else(|| self.re.constant(0.0))
    }

    /// As one value of the element type of `buffer`. A real buffer takes the real part.
    pub fn element_for(self, buffer: Buffer<'p>) -> Num<'p> {
        let element = buffer.ty().element();
        if !element.is_complex() {
            return self.re;
        }
        let parts = [self.re.value, self.imaginary().value];
        self.re.build(|builder, _| builder.simple(complex::Create::def(), &parts, element))
    }

    pub fn map(self, change: impl Fn(Num<'p>) -> Num<'p>) -> Self {
        Scalar { re: change(self.re), im: self.im.map(change) }
    }

    /// Joins what `measure` gives for each part.
    fn join(self, measure: impl Fn(Num<'p>) -> Num<'p>, join: fn(Num<'p>, Num<'p>) -> Num<'p>) -> Num<'p> {
        let real = measure(self.re);
        self.im.map_or(real, |im| join(real, measure(im)))
    }

    pub fn conj(self) -> Self {
        Scalar { im: self.im.map(Neg::neg), ..self }
    }

    pub fn conj_if(self, conjugates: bool) -> Self {
        if conjugates { self.conj() } else { self }
    }

    pub fn sum_of_sizes(self) -> Num<'p> {
        self.join(Num::abs, Add::add)
    }

    /// NaN if either part is.
    pub fn larger_size(self) -> Num<'p> {
        self.join(Num::abs, Num::max)
    }

    pub fn norm_squared(self) -> Num<'p> {
        self.join(|part| part * part, Add::add)
    }

    pub fn is_zero(self) -> Num<'p> {
        self.join(|part| part.equals(0.0), std::ops::BitAnd::bitand)
    }

    pub fn replace_if(self, condition: Num<'p>, other: Self) -> Self {
        let im = self.im.or(other.im).map(|_| self.imaginary().replace_if(condition, other.imaginary()));
        Scalar { re: self.re.replace_if(condition, other.re), im }
    }
}

impl Neg for Scalar<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl Add for Scalar<'_> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let im = self.im.zip(other.im).map(|(a, b)| a + b).or(self.im).or(other.im);
        Scalar { re: self.re + other.re, im }
    }
}

impl Sub for Scalar<'_> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        let im = other.im.map(|b| self.im.map_or_else(|| -b, |a| a - b)).or(self.im);
        Scalar { re: self.re - other.re, im }
    }
}

impl Mul for Scalar<'_> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        match (self.im, other.im) {
            (Some(b), Some(d)) => Scalar::new(self.re * other.re - b * d, self.re * d + b * other.re),
            (_, None) => self * other.re,
            (None, _) => other * self.re,
        }
    }
}

impl<'p> Mul<Num<'p>> for Scalar<'p> {
    type Output = Self;
    fn mul(self, factor: Num<'p>) -> Self {
        self.map(|part| part * factor)
    }
}

impl Div for Scalar<'_> {
    type Output = Self;
    /// Smith's method, which squares nothing.
    fn div(self, divisor: Self) -> Self {
        let Some(im) = divisor.im else { return self / divisor.re };
        let is_steep = divisor.re.abs().less_than(im.abs());
        let turned = |z: Self| z.replace_if(is_steep, Scalar::new(z.imaginary(), -z.re));
        let (above, below) = (turned(self), turned(divisor));
        let ratio = below.imaginary() / below.re;
        let numerator = Scalar::new(above.re + above.imaginary() * ratio, above.imaginary() - above.re * ratio);
        numerator / (below.re + below.imaginary() * ratio)
    }
}

impl<'p> Div<Num<'p>> for Scalar<'p> {
    type Output = Self;
    fn div(self, divisor: Num<'p>) -> Self {
        self.map(|part| part / divisor)
    }
}
