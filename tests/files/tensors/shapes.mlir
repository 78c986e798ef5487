// test: run
func.func private @show_shape(%shape: !shape.shape) {
  %extents = shape.to_extent_tensor %shape : !shape.shape -> tensor<?xindex>
  func.call @show_index(%extents) : (tensor<?xindex>) -> ()
  return
}

func.func private @show_size(%size: !shape.size) {
  %number = shape.size_to_index %size : !shape.size
  vector.print %number : index
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = shape.const_size 7
  %two = shape.index_to_size %c2
  %add = shape.add %seven, %two : !shape.size, !shape.size -> !shape.size
  func.call @show_size(%add) : (!shape.size) -> () // output: 9
  %mul = shape.mul %seven, %two : !shape.size, !shape.size -> !shape.size
  func.call @show_size(%mul) : (!shape.size) -> () // output: 14
  %div = shape.div %seven, %two : !shape.size, !shape.size -> !shape.size
  func.call @show_size(%div) : (!shape.size) -> () // output: 3
  %max = shape.max %seven, %two : !shape.size, !shape.size -> !shape.size
  func.call @show_size(%max) : (!shape.size) -> () // output: 7
  %min = shape.min %seven, %two : !shape.size, !shape.size -> !shape.size
  func.call @show_size(%min) : (!shape.size) -> () // output: 2

  %tall = shape.const_shape [4, 1] : !shape.shape
  %wide = shape.from_extents %two, %c1, %seven : !shape.size, index, !shape.size
  %both = shape.broadcast %tall, %wide : !shape.shape, !shape.shape -> !shape.shape
  func.call @show_shape(%both) : (!shape.shape) -> () // output: ( 2, 4, 7 )
  %rank = shape.rank %both : !shape.shape -> !shape.size
  func.call @show_size(%rank) : (!shape.size) -> () // output: 3
  %count = shape.num_elements %both : !shape.shape -> !shape.size
  func.call @show_size(%count) : (!shape.size) -> () // output: 56
  %last = shape.get_extent %both, %two : !shape.shape, !shape.size -> !shape.size
  func.call @show_size(%last) : (!shape.size) -> () // output: 7
  %total = shape.reduce(%both, %two) : !shape.shape -> !shape.size {
  ^bb0(%at: index, %extent: !shape.size, %so_far: !shape.size):
    %next = shape.add %so_far, %extent : !shape.size, !shape.size -> !shape.size
    shape.yield %next : !shape.size
  }
  func.call @show_size(%total) : (!shape.size) -> () // output: 15
  %from_end = arith.constant -1 : index
  %head, %tail = "shape.split_at"(%both, %from_end) : (!shape.shape, index) -> (!shape.shape, !shape.shape)
  %turned = shape.concat %tail, %head : !shape.shape, !shape.shape -> !shape.shape
  func.call @show_shape(%turned) : (!shape.shape) -> () // output: ( 7, 2, 4 )
  %larger = shape.max %turned, %both : !shape.shape, !shape.shape -> !shape.shape
  func.call @show_shape(%larger) : (!shape.shape) -> () // output: ( 7, 4, 7 )
  %equal = shape.shape_eq %turned, %both : !shape.shape, !shape.shape
  vector.print %equal : i1 // output: 0
  %fits = shape.is_broadcastable %tall, %wide : !shape.shape, !shape.shape
  vector.print %fits : i1 // output: 1
  %clash = shape.is_broadcastable %turned, %both : !shape.shape, !shape.shape
  vector.print %clash : i1 // output: 0

  %t = arith.constant dense<[5, 6]> : tensor<2xi32>
  %length = shape.dim %t, %c0 : tensor<2xi32>, index -> index
  vector.print %length : index // output: 2
  %extents = shape.shape_of %t : tensor<2xi32> -> tensor<?xindex>
  func.call @show_index(%extents) : (tensor<?xindex>) -> () // output: ( 2 )
  %own = shape.from_extent_tensor %extents : tensor<?xindex>
  %pair = shape.with_shape %t, %own : tensor<2xi32>, !shape.shape
  %value = shape.value_of %pair : tensor<2xi32>
  %named = shape.value_as_shape %value : tensor<2xi32> -> !shape.shape
  %met = shape.meet %named, %named : !shape.shape, !shape.shape -> !shape.shape
  %one_of = shape.any %met, %named : !shape.shape, !shape.shape -> !shape.shape
  func.call @show_shape(%one_of) : (!shape.shape) -> () // output: ( 5, 6 )

  %same = shape.cstr_eq %met, %named : !shape.shape, !shape.shape
  %spreads = shape.cstr_broadcastable %tall, %wide : !shape.shape, !shape.shape
  %required = shape.cstr_require %fits, "does not fit"
  %given = shape.const_witness true
  %all = shape.assuming_all %same, %spreads, %required, %given
  %result = shape.assuming %all -> (!shape.size) {
    shape.assuming_yield %seven : !shape.size
  }
  func.call @show_size(%result) : (!shape.size) -> () // output: 7
  return
}

func.func private @show_index(%t: tensor<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xindex>
  vector.print punctuation <open>
  scf.for %k = %c0 to %n step %c1 {
    %later = arith.cmpi ne, %k, %c0 : index
    scf.if %later {
      vector.print punctuation <comma>
    }
    %x = tensor.extract %t[%k] : tensor<?xindex>
    vector.print %x : index punctuation <no_punctuation>
  }
  vector.print punctuation <close>
  vector.print punctuation <newline>
  return
}
